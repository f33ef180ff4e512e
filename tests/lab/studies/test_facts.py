import pytest

from anthill.lab.studies.skills.facts import render, undeclared
from tests.lab.studies.lab import LOAD, sh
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
    assert render(body, {"ls": "OUT"}, arguments="!`ls` $ARGUMENTS") == text


@pytest.mark.parametrize(
    "body", ["`#REF!` or `#N/A`", "x=!`ls`", "```sh\nls\n```", "```\n!`ls`\n```", "~~~\n!`ls`"]
)
def test_examples_and_look_alikes_are_not_commands(body):
    assert undeclared(body, []) == []
    assert render(body, {"ls": "OUT"}, "").startswith(body)
