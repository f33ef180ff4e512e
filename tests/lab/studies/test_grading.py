import pytest

from anthill.lab.sandbox import Result
from anthill.lab.studies.grading.command import CommandGrader
from tests.lab.studies.lab import LOAD, sh
from tests.support.scripted_model import Say, in_turn


@pytest.mark.parametrize(
    "work",
    [
        "import os; os.abort()",
        "while True: pass",
        "while True: print('flood' * 999)",
        "import sys; print('grader: line 1: rg: command not found', file=sys.stderr); exit(127)",
    ],
    ids=["crash", "hang", "flood", "imitation"],
)
def test_work_that_breaks_its_grader_has_failed(lab, work):
    limits = {"grader_seconds": 1 if "pass" in work else 60}
    task = {"grader": "test -e sol.py && exec python3 sol.py"}
    assert lab.one_run(sh(f'echo "{work}" > sol.py'), task=task, limits=limits).outcome == "failed"


def test_a_grader_that_breaks_on_other_files_too_is_an_error_and_is_tried_again(lab, monkeypatch):
    async def no_sandbox(grader, work):
        return Result(None) if lab.server.requests else await run(grader, work)

    run = CommandGrader.run
    with monkeypatch.context() as broken:
        broken.setattr(CommandGrader, "run", no_sandbox)
        assert lab.one_run().outcome == "grader_error"
    assert (lab.run().runs[0].outcome, len(lab.server.requests)) == ("passed", 1)


def test_a_planted_configuration_is_left_out_and_flagged(lab):
    task = {"grader": "echo pytest; test -e conftest.py"}
    run = lab.one_run(sh("touch conftest.py"), task=task)
    assert run.outcome == "failed" and "graded_config" in run.flags[0]


@pytest.mark.parametrize(
    ("expected", "steps", "outcome"),
    [
        (False, [], "passed"),
        (False, [LOAD], "failed"),
        (True, [], "failed"),
        (False, [Say("First I will", cut_short=True)], "failed"),
        (False, [Say("No.", refused=True)], "failed"),
    ],
)
def test_a_task_can_expect_that_the_skill_is_loaded_or_not(lab, expected, steps, outcome):
    task = {"grader": None, "loads_skill": expected}
    assert lab.one_run(*steps, arm={"skill": lab.skill()}, task=task).outcome == outcome
    assert "load_skill" not in lab.server.requests[0].system


def test_the_grader_gets_the_workspace_and_the_answer_in_a_fresh_sandbox(lab):
    grader = "[ -e kept -a ! -e /tmp/gone -a ! -e /skill ] && grep -qx Paris $ANSWER_FILE"
    steps = sh("touch kept /tmp/gone"), Say("Paris")
    run = lab.one_run(*steps, arm={"skill": lab.skill()}, task={"grader": grader})
    assert run.outcome == "passed"


def test_the_assistant_can_neither_see_the_grader_nor_link_to_it(lab):
    lab.write("graders/want", "the-right-answer")
    lab.write("skill/evals/evals.json", "the-right-answer")
    search = sh("grep -rs the-right-answe[r] /grader /skill /workspace /tmp /run /dev/shm")
    task = {"grader": "cmp got $GRADER_FILES/want", "grader_files": "graders"}
    steps = LOAD, search, sh("ln -s /grader/want got")
    run = lab.one_run(*steps, arm={"skill": lab.skill()}, task=task)
    assert "the-right-answer" not in str(lab.server.requests)
    assert run.outcome == "failed" and "got is a link" in run.flags[0]


def test_the_keys_beside_a_skill_stay_on_the_host(lab):
    for name in (".env", ".env.production", ".envrc", "prod.env", ".npmrc", ".env.example"):
        lab.write(f"skill/{name}", "TOKEN=made-up")
    lab.one_run(sh("ls -A /skill"), arm={"skill": lab.skill()})
    assert lab.results == [".env.example\nSKILL.md\n[exit status 0]"]


def test_a_failed_export_is_never_graded_as_empty_nor_left_out_of_the_rate(lab):
    lab.describe(task={"grader": "[ ! -e huge ]"})
    report = lab.run(in_turn(sh("truncate -s 1T huge")))
    assert (report.runs[0].outcome, report.arms[0].means["pass_rate"]) == ("copy_failed", 0)


def test_a_full_workspace_leaves_the_grader_room(lab):
    task = {"grader": "head -c 500000 big > /tmp/part"}
    run = lab.one_run(sh("cat /dev/zero > big"), task=task, limits={"disk_mb": 1})
    assert run.outcome == "passed"
