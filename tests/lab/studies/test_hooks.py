import json

import pytest

from anthill.lab.sandbox import Entry
from anthill.lab.studies.skills.hooks import read_hooks
from anthill.lab.studies.skills.skill import read_skill
from tests.lab.studies.lab import LOAD, sh, skill_of
from tests.support.scripted_model import Say


def declare(command, matcher="Bash", event="PreToolUse", **options):
    hook = {"type": "command", "command": command, **options}
    return "hooks: " + json.dumps({event: [{"matcher": matcher, "hooks": [hook]}]})


def says(event="PreToolUse", **output):
    named = {"hookEventName": event} if event else {}
    return f"echo '{json.dumps({'hookSpecificOutput': named | output})}'"


def run_hooked(lab, command, *steps, **options):
    """The run passes if `touch made` got through."""
    arm = {"skill": lab.skill(front=declare(command, **options))}
    return lab.one_run(*steps or (LOAD, sh("touch made")), arm=arm, task={"grader": "[ -e made ]"})


@pytest.mark.parametrize(
    "hook",
    [
        "echo not now >&2; exit 2",
        says(permissionDecision="deny", permissionDecisionReason="not now") + "; exit 1",
        *(
            says(permissionDecision=decision, permissionDecisionReason="not now")
            for decision in ("deny", "ask", "defer")
        ),
    ],
)
def test_a_refusal_stops_the_call_and_gives_its_reason(lab, hook):
    run = run_hooked(lab, hook)
    assert (run.outcome, run.flags) == ("failed", [])
    assert lab.results[1] == "A hook refused this command: not now"


@pytest.mark.parametrize("hook", ["exit 1", "/skill/missing.sh", "sleep 9", "echo '{broken}'"])
def test_a_hook_that_fails_lets_the_call_through_and_flags_the_run(lab, hook):
    run = run_hooked(lab, hook, timeout=0.5)
    assert run.outcome == "passed"
    assert "A hook failed" in run.flags[0]


@pytest.mark.parametrize("event", [None, "PostToolUse"])
def test_json_that_does_not_name_its_event_guards_nothing(lab, event):
    run = run_hooked(lab, says(event, permissionDecision="deny"))
    assert run.outcome == "passed" and "hookEventName" in run.flags[0]


def test_exit_status_2_blocks_even_with_json_that_is_rejected(lab):
    run_hooked(lab, says(None, permissionDecision="allow") + "; echo no >&2; exit 2")
    assert lab.results[1] == "A hook refused this command: no"


@pytest.mark.parametrize("length", [10_000, 10_001])
def test_what_a_hook_says_past_the_cap_is_saved_to_a_file(lab, length):
    hook = says(additionalContext="x" * length)
    run = run_hooked(lab, hook, LOAD, sh("cat /tmp/hook-output-* | wc -c"))
    is_cut = length > 10_000
    assert ("x" * 2001 not in lab.results[1]) == is_cut == bool(run.flags)
    assert lab.results[1].startswith("10001") == is_cut


def test_a_hook_can_rewrite_the_call_and_add_context(lab):
    hook = says(
        permissionDecision="allow", updatedInput={"command": "echo new"}, additionalContext="Mind."
    )
    assert run_hooked(lab, hook).outcome == "failed"
    assert lab.results[1] == "new\n[exit status 0]\nMind."


def test_hooks_run_confined_from_the_load_on_and_read_the_call(lab):
    lab.write("skill/hook.sh", "cat > /tmp/seen; whoami > /tmp/user")
    steps = sh("ls /tmp/seen"), LOAD, sh("cat /tmp/user /tmp/seen")
    run_hooked(lab, "sh ${CLAUDE_SKILL_DIR}/hook.sh", *steps)
    user, seen, _ = lab.results[2].splitlines()
    call = json.loads(seen)
    assert "No such file" in lab.results[0] and user == "guest"
    assert call.keys() >= {"session_id", "transcript_path", "cwd", "permission_mode"}
    assert (call["hook_event_name"], call["tool_name"]) == ("PreToolUse", "Bash")
    assert call["tool_input"] == {"command": "cat /tmp/user /tmp/seen"}


@pytest.mark.parametrize(
    ("matcher", "fires"),
    [
        *(
            (matcher, True)
            for matcher in ("", "*", "Bash", "Edit|Bash", "Edit, Bash", "^Ba", "a.h")
        ),
        *((matcher, False) for matcher in ("Write|Edit", "Bas", "bash", "mcp__.*", "(")),
    ],
)
def test_a_matcher_fires_or_is_said_never_to(matcher, fires):
    text = f"---\n{declare('true', matcher)}\n---\n"
    hooks, notes = read_hooks(read_skill({"SKILL.md": Entry(text.encode())}, "demo"))
    assert len(hooks) == fires
    assert any("never fire" in note for note in notes) != fires


def test_a_hook_with_args_runs_without_a_shell(lab):
    lab.write("skill/guard.sh", 'echo "$1" >&2; exit 2')
    run_hooked(lab, "sh", args=["${CLAUDE_SKILL_DIR}/guard.sh", "it's $HOME"])
    assert lab.results[1] == "A hook refused this command: it's $HOME"


@pytest.mark.parametrize(
    ("rule", "command", "fires"),
    [
        ("Bash(git push *)", "ls", False),
        ("Bash(git push *)", "git pushy", False),
        ("Bash(git push *)", "echo 'a; git push x'", False),
        ("Bash(git push *)", "git push", True),
        ("Bash(git push:*)", "npm test && A=1 timeout 5 git push -f", True),
        ("Bash(git push *)", "echo $(date)", True),
        ("Bash(git * main)", "git push origin main", True),
        ("Bash(rm *)", "echo $(rm -rf x)", True),
        ("Bash(rm *)", "echo $(date)", False),
        ("Bash(rm *)", "echo 'unclosed", True),
        ("Bash", "ls", True),
    ],
)
def test_if_narrows_a_hook_to_some_commands(rule, command, fires):
    [hook], _ = read_hooks(skill_of(front=declare("true", **{"if": rule})))
    assert hook.fires_for(command) == fires


def test_a_command_that_if_does_not_name_goes_through(lab):
    assert run_hooked(lab, "exit 2", **{"if": "Bash(git push *)"}).outcome == "passed"


def test_once_lasts_until_the_hook_has_succeeded(lab):
    hook = "echo >> /tmp/n; [ $(wc -l < /tmp/n) = 2 ] || exit 2"
    run_hooked(lab, hook, LOAD, sh(":"), sh(":"), sh("wc -l < /tmp/n"), once=True)
    assert "refused" in lab.results[1] and lab.results[3].startswith("2")


def test_an_async_hook_cannot_block_and_is_heard_later(lab):
    hook = f"until [ -e made ]; do sleep 0.01; done; {says(additionalContext='Later.')}; exit 2"
    wait = sh("while grep -qs additiona[l]Context /proc/*/cmdline; do sleep 0.01; done")
    run = run_hooked(lab, hook, LOAD, sh("touch made"), wait, sh(":"), once=True, **{"async": True})
    assert run.outcome == "passed" and "Later." in str(lab.results)


def test_continue_false_ends_the_run(lab):
    run = run_hooked(lab, """echo '{"continue": false, "stopReason": "Enough."}'""")
    assert (run.outcome, run.stop_reason, run.turns) == ("failed", "hook", 2)
    assert "Enough." in run.flags[0]


def test_a_failure_blocks_when_the_hook_says_so(lab):
    assert run_hooked(lab, "exit 1", onFailure="block").outcome == "failed"


@pytest.mark.parametrize(
    ("event", "heard", "field"),
    [("PostToolUse", 1, '"stdout": "fine'), ("PostToolUseFailure", 2, '"error": "Exit code 3')],
)
def test_a_hook_after_the_call_sees_its_result_and_can_object(lab, event, heard, field):
    run_hooked(lab, "cat >&2; exit 2", LOAD, sh("echo fine"), sh("exit 3"), event=event)
    assert ["A hook objected" in result for result in lab.results].index(True) == heard
    assert field in lab.results[heard] and "objected" not in lab.results[3 - heard]


def test_a_stop_hook_sends_the_assistant_back_to_work(lab):
    hook = "[ -e made ] || { cat >&2; exit 2; }"
    run = run_hooked(lab, hook, LOAD, Say("Early."), sh("touch made"), event="Stop", matcher="x")
    assert (run.outcome, run.stop_reason) == ("passed", "finished")
    assert '"last_assistant_message": "Early."' in lab.server.requests[-1].prompts[-1]


@pytest.mark.parametrize(
    ("hook", "turns", "flag"), [("exit 2", 10, "overruled"), ("sh /skill/gone", 2, "is missing")]
)
def test_a_stop_hook_cannot_hold_a_run_for_ever(lab, hook, turns, flag):
    run = run_hooked(lab, hook, LOAD, event="Stop")
    assert run.turns == turns and flag in run.flags[0]


@pytest.mark.parametrize(
    "options", [{"event": "SessionStart"}, {"if": "Edit(*.ts)"}, {"event": "Stop", "if": "Bash"}]
)
def test_a_hook_that_cannot_fire_is_named(options):
    hooks, [note] = read_hooks(skill_of(front=declare("true", **options)))
    assert not hooks and "never fire" in note


REDACTED = {"stdout": "[redacted]", "stderr": "", "interrupted": False, "isImage": False}


@pytest.mark.parametrize(
    ("event", "output", "shown"),
    [
        ("PostToolUse", REDACTED, "[redacted]"),
        ("PostToolUse", "bare text", "secret"),
        ("PostToolUseFailure", REDACTED, "secret"),
    ],
)
def test_only_output_in_the_shells_shape_replaces_that_of_a_call_that_worked(
    lab, event, output, shown
):
    command = sh(f"echo secret; exit {0 if event == 'PostToolUse' else 3}")
    run_hooked(lab, says(event, updatedToolOutput=output), LOAD, command, event=event)
    assert lab.results[1].splitlines()[0] == shown


def test_a_stop_hooks_context_keeps_the_assistant_going(lab):
    hook = f"[ -e made ] || {says('Stop', additionalContext='Make it.')}"
    run = run_hooked(lab, hook, LOAD, Say("Early."), sh("touch made"), event="Stop")
    assert run.outcome == "passed" and "Make it." in lab.server.requests[-1].prompts[-1]


def test_a_shell_call_starts_the_count_of_stop_blocks_again(lab, monkeypatch):
    monkeypatch.setattr("anthill.lab.studies.skills.hook_runner.MOST_STOP_BLOCKS", 1)
    steps = LOAD, Say("Early."), sh("true"), Say("Early again."), sh("touch made")
    run = run_hooked(lab, "[ -e made ] || exit 2", *steps, event="Stop")
    assert (run.turns, run.flags) == (6, [])
