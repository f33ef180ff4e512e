import pytest

from anthill.lab.studies.plan import read_plan
from anthill.lab.studies.shell import succeeded
from anthill.lab.studies.skills.facts import render, undeclared
from anthill.lab.studies.skills.notes import skill_notes
from anthill.lab.studies.skills.substitutions import Substitutions
from tests.lab.studies.lab import LOAD, sh, skill_of
from tests.support.scripted_model import in_turn


def test_declared_commands_run_at_the_load_and_are_logged(lab):
    arm = {"skill": lab.skill("Files: !`ls`"), "precompute": ["ls", "echo more"]}
    run = lab.one_run(sh("touch new"), LOAD, arm=arm)
    assert lab.results[1].endswith("Files: new\n\nOutput of `echo more`:\nmore")
    logged = [event.text for event in run.transcript if event.kind == "precompute"]
    assert logged == ["$ ls\nnew\n[exit status 0]", "$ echo more\nmore\n[exit status 0]"]


def test_the_workspace_is_read_only_and_a_failure_aborts_the_load(lab):
    arm = {"skill": lab.skill("Secret advice."), "precompute": ["touch made"]}
    run = lab.one_run(LOAD, arm=arm, task={"grader": "[ ! -e made ]"})
    assert "Read-only file system" in lab.results[0] and "Secret advice" not in lab.results[0]
    assert (run.outcome, run.skill_loaded, len(run.flags)) == ("passed", False, 1)


def test_an_undeclared_command_never_runs_and_is_noted(lab):
    lab.describe(arm={"skill": lab.skill("!`expr 6 \\* 7`"), "precompute": ["true"]})
    report = lab.run(in_turn(LOAD))
    assert "!`expr 6 \\* 7`" in lab.results[0] and "42" not in lab.results[0]
    assert "never runs" in report.arms[0].notes[0]


def test_a_long_prompt_does_not_stop_the_commands(lab):
    arm = {"skill": lab.skill(), "precompute": ["ls"]}
    assert lab.one_run(LOAD, arm=arm, task={"prompt": "long " * 30_000}).skill_loaded


def test_the_arguments_reach_a_command_as_data(lab):
    arm = {"skill": lab.skill('!`echo "$ARGUMENTS"`'), "precompute": ['echo "$ARGUMENTS"']}
    lab.one_run(LOAD, arm=arm, task={"prompt": "$(expr 6 + 1)"})
    assert lab.results[0].endswith("\n$(expr 6 + 1)")


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("!`ls`", "OUT"),
        ("a !`ls` b !`ls`", "a OUT b OUT"),
        ("a\n```!\nls\n```\nb", "a\nOUT\nb"),
        ("```sh\nx\n```\n!`ls`", "```sh\nx\n```\nOUT"),
        ("!`ls` ${CLAUDE_SKILL_DIR} ${CLAUDE_PROJECT_DIR} $1 $50", "OUT /skill /workspace $1 $50"),
        ("!`ls` $ARGUMENTS", "OUT !`ls` $ARGUMENTS"),
    ],
)
def test_markup_is_replaced_in_one_pass(body, text):
    assert render(body, {"ls": "OUT"}, Substitutions(skill_of(), "!`ls` $ARGUMENTS")) == text


@pytest.mark.parametrize(
    "body", ["`#REF!` or `#N/A`", "x=!`ls`", "```sh\nls\n```", "```\n!`ls`\n```", "~~~\n!`ls`"]
)
def test_examples_and_look_alikes_are_not_commands(body):
    assert undeclared(body, [], Substitutions(skill_of())) == []
    assert render(body, {"ls": "OUT"}, Substitutions(skill_of())).startswith(body)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("$ARGUMENTS[0] $1 $ARGUMENTS", 'a b $0 "a b" $0'),
        ("$0 $2 $ARGUMENTS[9] $first/$third $other", "a b $2 $ARGUMENTS[9] a b/ $other"),
        (r"$0 \$ARGUMENTS \$1.00 \\$0 \$HOME", r"a b $ARGUMENTS $1.00 \\a b \$HOME"),
        ("Go. $5", 'Go. $5\n\nARGUMENTS: "a b" $0'),
        ("$0 ${CLAUDE_PLUGIN_ROOT}/x ${CLAUDE_PLUGIN_ROOT}/skills/demo/y", "a b /skill/x /skill/y"),
        (r"$0 \${CLAUDE_SESSION_ID}", r"a b \run-7"),
    ],
)
def test_arguments_are_substituted_as_on_the_host(body, text):
    skill = skill_of(front="arguments: [first, second, third]")
    assert render(body, {}, Substitutions(skill, '"a b" $0', True, "run-7")) == text


def test_indexed_arguments_reach_a_command_as_data(lab):
    command = """echo "$ARGUMENTS[1]" '$ARGUMENTS[1]' $0 | awk '{print $1, $2, $3}' | grep ."""
    arm = {"skill": lab.skill(f"!`{command}`"), "precompute": [command, "grep x /dev/null"]}
    run = lab.one_run(LOAD, arm=arm, task={"arguments": "one '$(id)'"})
    assert run.skill_loaded and "\n$(id) $(id) one\n" in lab.results[0]


@pytest.mark.parametrize(
    ("command", "status", "fine"),
    [
        ("cat a | grep x", 1, True),
        ("timeout 5 git diff --quiet $(cat ref)", 1, True),
        ("[ -e a ]", 1, True),
        ("grep x", 2, False),
        ("grep x; cat $(find .)", 1, False),
    ],
)
def test_a_search_that_finds_nothing_has_not_failed(command, status, fine):
    assert succeeded(command, status) == fine


def test_a_plugins_files_are_there_when_it_is_named(lab):
    skill = lab.skill("${CLAUDE_PLUGIN_ROOT}/scripts/x", folder="plugin/skills/demo")
    lab.write("plugin/scripts/x", "shared")
    lab.describe(arm={"skill": skill})
    plan = read_plan(lab.study_file)
    assert "scripts of its plugin" in skill_notes(plan.skills["base"], plan.arm("base"))[0]
    lab.one_run(
        LOAD, sh("cat $CLAUDE_PLUGIN_ROOT/scripts/x"), arm={"skill": skill, "plugin": "plugin"}
    )
    assert lab.results[0].endswith("/plugin/scripts/x") and "shared" in lab.results[1]
