import threading

import pytest

from anthill.lab.studies.reports.html_report import change, write_report
from anthill.lab.studies.reports.report import build_report
from anthill.lab.studies.spec import StudyError
from tests.lab.studies.lab import LOAD, sh
from tests.support.scripted_model import Fail, Say, in_order, in_turn

YES, NO = Say("yes"), Say("no")


def two_arms(lab, new=None, **settings):
    arms = [{"name": "base"}, {"name": "new", "skill": lab.skill(), **(new or {})}]
    lab.describe(arms=arms, task={"grader": "grep -q yes $ANSWER_FILE"}, **settings)


def by_arm(base, new):
    return lambda request: (new if "demo" in request.system else base)(request)


def after_loading(script):
    return lambda request: script(request) if request.turn else LOAD


@pytest.mark.parametrize(
    ("base", "new", "margin", "verdict", "reason"),
    [
        ([YES] * 4, [YES] * 4, 0.6, "as_good", "within"),
        ([YES] * 4, [YES] * 4, 0.1, "inconclusive", "Too few runs"),
        ([NO] * 4, [YES] * 4, 0.1, "as_good", "better"),
        ([YES] * 4, [NO] * 4, 0.1, "worse", "beyond"),
        ([YES] * 4, [YES] * 3 + [Fail(400)], 0.9, "inconclusive", "Errors differ"),
        ([NO] * 4, [NO] * 4, 0.9, "inconclusive", "ever passed"),
    ],
)
def test_the_verdict_follows_the_interval_and_the_margin(lab, base, new, margin, verdict, reason):
    two_arms(lab, repeats=4, margin=margin)
    report = lab.run(by_arm(in_order(*base), after_loading(in_order(*new))), jobs=4)
    arm = report.arms[1]
    assert arm.verdict == verdict and reason in arm.reason
    assert arm.means["pass_rate"] == (new[0] is YES)
    assert list(arm.differences) == ["pass_rate", "tokens", "turns", "seconds"]
    assert report.passes_gate == (verdict == "as_good")
    assert arm.better == (reason == "better")


@pytest.mark.parametrize(
    ("new", "steps", "reason"),
    [({"precompute": ["false"]}, [LOAD], "failed to load in 1 of 1"), ({}, [], "only 0 of 1")],
)
def test_an_arm_whose_skill_never_loaded_is_not_as_good(lab, new, steps, reason):
    two_arms(lab, new, margin=0.99)
    report = lab.run(in_turn(*steps, YES))
    assert reason in report.arms[1].reason and not report.passes_gate


def test_resuming_until_the_api_takes_every_run_wins_no_pass(lab):
    two_arms(lab, margin=0.9)
    lab.run(by_arm(in_turn(YES), in_turn(LOAD, Fail(400))))
    arm = lab.run(after_loading(lambda _: YES)).arms[1]
    assert (arm.verdict, arm.retried) == ("inconclusive", 1) and "API rejected" in arm.reason


def test_as_many_errors_on_different_tasks_still_differ(lab):
    def fail_on(prompt):
        return lambda request: Fail(400) if request.prompts == [prompt] else YES

    tasks = [{"name": name, "prompt": name, "grader": "true"} for name in "abc"]
    two_arms(lab, tasks=tasks, margin=0.99)
    arm = lab.run(by_arm(fail_on("a"), fail_on("b"))).arms[1]
    assert arm.verdict == "inconclusive" and "Errors differ" in arm.reason


def test_an_arm_without_graded_runs_has_no_difference(lab):
    two_arms(lab)
    arm = lab.run(by_arm(in_turn(YES), lambda _: Fail(400))).arms[1]
    assert (arm.verdict, arm.differences) == ("inconclusive", {})


def test_no_runs_is_an_error(lab):
    two_arms(lab)
    assert lab.invoke("freeze", "study.toml").exit_code == 0
    with pytest.raises(StudyError, match="no runs"):
        build_report(lab.copy)


def test_arms_are_interleaved_and_take_turns_at_going_first(lab):
    two_arms(lab, repeats=2)
    lab.run()
    assert ["demo" in request.system for request in lab.server.requests] == [0, 1, 1, 0]


def test_parallel_runs_see_nothing_of_each_other(lab):
    together = threading.Barrier(2, timeout=20)
    look = sh("cat /skill/*; ls -A /workspace /tmp /dev/shm")
    new = in_turn(sh("touch mark /tmp/mark /dev/shm/mark"), look)
    answer = by_arm(in_turn(LOAD, look), new)

    def in_step(request):
        together.wait()
        return answer(request)

    two_arms(lab)
    base, new = [str(run.transcript) for run in lab.run(in_step, jobs=2).runs]
    assert "Be good." in new and "\\nmark" in new
    assert "Be good." not in base and "mark" not in base


def test_a_spent_budget_stops_the_study_until_it_is_raised(lab):
    two_arms(lab, repeats=2, margin=0.9, budget={"tokens": 610})
    report = lab.run(in_turn(sh(":"), YES))
    assert [run.stop_reason for run in report.runs] == ["finished", "finished", "budget"]
    assert "stopped before" in report.arms[1].reason
    assert (report.arms[1].means["pass_rate"], report.arms[1].outcomes) == (1, {"passed": 1})
    two_arms(lab, repeats=2, margin=0.9, budget={"turns": 10})
    report = lab.run()
    assert [run.stop_reason for run in report.runs] == ["finished"] * 4
    assert (len(lab.server.requests), report.tokens_spent) == (9, 1100)  # with the judge's


def test_only_a_grader_that_has_failed_every_run_is_doubted(lab):
    tasks = [
        {"name": "graded", "prompt": "Go.", "grader": "false"},
        {"name": "chosen", "prompt": "Go.", "loads_skill": True},
    ]
    lab.describe(arm={"skill": lab.skill()}, tasks=tasks)
    assert lab.run().notes == ["Task graded: No run passed. Check its grader."]


@pytest.mark.parametrize("step", [Say("No.", refused=True), sh("echo true > check.sh")])
def test_a_grader_is_not_doubted_for_a_refusal_or_for_tampering(lab, step):
    lab.write("files/check.sh", "false")
    lab.describe(task={"grader": "sh check.sh", "files": "files"})
    report = lab.run(in_turn(step))
    assert (report.runs[0].outcome, report.notes) == ("failed", [])


def test_the_page_has_charts_and_every_transcript_as_text(lab):
    two_arms(lab)
    report = lab.run(in_turn(Say("yes <script>alert(1)</script>")))
    page = write_report(report, lab.copy.out).read_text()
    assert "<script" not in page and page.count("&lt;script&gt;alert(1)") == 2
    assert page.count("<svg") == 4 and "unmeasured" in page


@pytest.mark.parametrize(
    ("unaided", "finding"), [(NO, "It is better than no skill"), (YES, "do not show that")]
)
def test_a_control_without_a_skill_is_compared_with_and_not_gated(lab, unaided, finding):
    skilled = [{"name": name, "skill": lab.skill(folder=name)} for name in ("base", "new")]
    task = {"grader": "grep -q yes $ANSWER_FILE"}
    lab.describe(arms=[{"name": "none"}, *skilled], task=task, repeats=3, margin=0.65)
    report = lab.run(by_arm(in_turn(unaided), in_turn(LOAD, YES)), jobs=3)
    control, base, new = report.arms
    assert report.passes_gate and (control.verdict == "as_good") == (unaided is YES)
    assert finding in base.reason and finding in new.reason
    assert new.over_no_skill.estimate == (unaided is NO)


def test_an_arm_without_a_skill_is_gated_when_it_is_the_only_one_on_trial(lab):
    two_arms(lab, baseline="new")
    lab.run(by_arm(in_turn(NO), in_turn(LOAD, YES)))
    gated = lab.invoke("report", "results", "--gate")
    assert gated.exit_code == 3 and "The gate failed: base is inconclusive." in gated.stderr


def test_an_interval_that_ends_just_below_zero_is_shown_so():
    assert [change(end, "pass_rate") for end in (-0.002, 0, 0.26)] == ["-0.2", "+0", "+26"]
