import pytest

from tests.lab.studies.lab import LOAD, sh
from tests.support.scripted_model import Say, call, in_order


@pytest.mark.parametrize(
    ("grader", "outcome"),
    [
        ("exit 1", "failed"),
        ("exit 127", "failed"),
        ("./the-assistant-never-wrote-this", "failed"),
        ("no-such-grader", "grader_error"),
        ("bash $GRADER_FILES/missing.sh", "grader_error"),
        ("kill -9 $$", "grader_error"),
        ("python3 $GRADER_FILES/missing.py", "grader_error"),
        ("sh $GRADER_FILES/missing.sh", "grader_error"),
        ("python3 $GRADER_FILES/typo.py", "grader_error"),
        ("grep -q 'unclosed out", "grader_error"),
        ("python3 $GRADER_FILES/strict.py", "failed"),
        ("python3 never-written.py", "failed"),
        ("$GRADER_FILES/strict.py", "grader_error"),
        ("bash -c 'what-the-assistant-answered'", "failed"),
        ("bash -c 'an answer ('", "failed"),
    ],
)
def test_a_broken_grader_is_not_a_failed_task(lab, grader, outcome):
    lab.write("graders/typo.py", "if True print(1)")
    lab.write("graders/strict.py", "open('never-written')")
    assert lab.one_run(task={"grader": grader, "grader_files": "graders"}).outcome == outcome


def test_a_grader_that_times_out_is_not_a_failed_task(lab):
    run = lab.one_run(task={"grader": "sleep 60"}, limits={"grader_seconds": 0.2})
    assert run.outcome == "grader_error"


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
    lab.write("skill/.env", "TOKEN=made-up")
    lab.one_run(sh("ls -A /skill"), arm={"skill": lab.skill()})
    assert lab.results == ["SKILL.md\n[exit status 0]"]


def test_a_failed_export_is_never_graded_as_empty(lab):
    run = lab.one_run(sh("truncate -s 1T huge"), task={"grader": "[ ! -e huge ]"})
    assert run.outcome == "copy_failed"


def test_a_full_workspace_leaves_the_grader_room(lab):
    task = {"grader": "head -c 500000 big > /tmp/part"}
    run = lab.one_run(sh("cat /dev/zero > big"), task=task, limits={"disk_mb": 1})
    assert run.outcome == "passed"


@pytest.mark.parametrize(
    ("verdict", "outcome"),
    [
        (call("verdict", reason="It rhymes.", all_met=True), "passed"),
        (call("verdict", reason="It does not.", all_met=False), "failed"),
        (Say("All met!"), "grader_error"),
    ],
)
def test_criteria_are_judged_by_a_tool_call_on_the_work_alone(lab, verdict, outcome):
    lab.describe(task={"grader": None, "criteria": ["It rhymes"]})
    [run] = lab.run(in_order(sh("echo cat hat > poem # aside"), Say("Written."), verdict)).runs
    [shown] = lab.server.requests[-1].prompts
    assert all(part in shown for part in ("It rhymes", "cat hat", "Written."))
    assert "aside" not in shown
    assert (run.outcome, run.tokens, run.usage["judge"].total) == (outcome, 220, 110)
