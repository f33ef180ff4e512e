import json

import pytest

from anthill.lab.sandbox import Entry
from anthill.lab.studies.skills.hooks import read_hooks
from anthill.lab.studies.skills.skill import read_skill
from tests.lab.studies.lab import LOAD, sh


def declare(command, matcher="Bash", **options):
    hook = {"type": "command", "command": command, **options}
    return "hooks: " + json.dumps({"PreToolUse": [{"matcher": matcher, "hooks": [hook]}]})


def says(**output):
    return f"echo '{json.dumps({'hookSpecificOutput': output})}'"


def run_hooked(lab, command, *steps, **options):
    """The run passes if `touch made` got through."""
    arm = {"skill": lab.skill(front=declare(command, **options))}
    return lab.one_run(*steps or (LOAD, sh("touch made")), arm=arm, task={"grader": "[ -e made ]"})


@pytest.mark.parametrize(
    "hook",
    [
        "echo not now >&2; exit 2",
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


@pytest.mark.parametrize("hook", ["exit 1", "/skill/missing.sh", "sleep 9", "echo '{broken'"])
def test_a_hook_that_fails_lets_the_call_through_and_flags_the_run(lab, hook):
    run = run_hooked(lab, hook, timeout=0.5)
    assert run.outcome == "passed"
    assert "A hook failed" in run.flags[0]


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
