import pytest

from anthill.lab.models import Usage
from tests.lab.studies.lab import LOAD, sh
from tests.support.programs import need
from tests.support.scripted_model import APIS, Fail, Say, call, in_order


@pytest.mark.parametrize("api", APIS)
def test_the_assistant_has_two_tools_and_is_told_to_load_its_skill(lab, api):
    arm, task = {"skill": lab.skill("Write 42.")}, {"grader": "grep -qx 42 out"}
    run = lab.one_run(LOAD, sh("echo 42 > out"), arm=arm, task=task, api=api)
    first = lab.server.requests[0]
    assert first.tools == ["load_skill", "shell"]
    assert 'call load_skill with the name "demo"' in first.system
    assert "Write 42." in lab.results[0]
    assert (run.outcome, run.stop_reason, run.skill_loaded) == ("passed", "finished", True)
    assert (run.turns, run.tokens) == (3, 330)


def test_a_skill_that_is_only_offered_may_go_unloaded(lab):
    run = lab.one_run(arm={"skill": lab.skill(), "tell_to_load": False})
    system = lab.server.requests[0].system
    assert "demo: Shows." in system and "load_skill" not in system
    assert not run.skill_loaded


def test_bad_tool_calls_are_explained_to_the_assistant(lab):
    bad = [call("read_file", path="x"), call("shell", command=3), Say(calls=(("shell", "{"),))]
    lab.one_run(*bad, call("load_skill", name="../x"), sh("\ud800\0"), arm={"skill": lab.skill()})
    signs = ["no such tool", "takes a JSON", "takes a JSON", "no such skill", "takes a JSON"]
    assert all(sign in result for sign, result in zip(signs, lab.results, strict=True))


@pytest.mark.parametrize(
    ("limits", "stop_reason"),
    [({"turns": 2}, "turns"), ({"tokens": 200}, "tokens"), ({"seconds": 3}, "seconds")],
)
def test_a_run_that_hits_a_cap_is_graded_as_it_stands(lab, limits, stop_reason):
    steps = [sh("touch early"), sh("sleep 60" if "seconds" in limits else ":"), sh("touch late")]
    run = lab.one_run(*steps, limits=limits, task={"grader": "[ -e early -a ! -e late ]"})
    assert (run.outcome, run.stop_reason) == ("passed", stop_reason)


def test_a_reply_that_is_cut_off_is_not_taken_for_the_end(lab):
    assert lab.one_run(Say("I will", cut_short=True)).stop_reason == "reply_tokens"


def test_an_outage_is_waited_out_off_the_runs_clock(lab):
    lab.describe(limits={"seconds": 3}, task={"grader": "test -e done"})
    [run] = lab.run(in_order(Fail(429, retry_after=3), Fail(503), sh("touch done"))).runs
    assert (run.outcome, run.stop_reason) == ("passed", "finished")
    assert sum(event.kind == "retry" for event in run.transcript) == 2


def test_an_outage_that_lasts_is_a_model_error_and_is_run_again_on_resume(lab):
    lab.describe(limits={"outage_seconds": 0.5})
    assert [run.outcome for run in lab.run(lambda _: Fail(500)).runs] == ["model_error"]
    assert [run.outcome for run in lab.run(in_order()).runs] == ["passed"]


def test_tokens_are_what_the_api_counted_not_characters(lab):
    run = lab.one_run(Say("long " * 999, usage=Usage(50, 3, cached_tokens=40)), api="anthropic")
    assert (run.tokens, run.usage) == (53, {"assistant": Usage(50, 3, 40)})


def test_unreported_usage_is_estimated_in_the_means_and_the_report_says_so(lab):
    lab.describe()
    report = lab.run(lambda _: Say("x" * 400, usage=None))
    [run] = report.runs
    assert run.usage["assistant"].output_tokens == 101 and "no usage" in run.flags[0]
    assert report.arms[0].means["tokens"] == report.tokens_spent
    assert "partly estimates: in 1 of 1 runs" in report.notes[-1]


def test_the_caps_on_tokens_bind_without_usage_and_after_a_resume(lab):
    def script(_request):
        return Say("word " * 800, sh("true").calls, usage=None)

    lab.describe(repeats=3, limits={"tokens": 2000}, budget={"tokens": 3000})
    assert [run.stop_reason for run in lab.run(script).runs] == ["tokens"]
    lab.run(script)
    assert len(lab.server.requests) == 2


def test_an_overflow_of_the_context_is_a_cap_and_is_not_run_again(lab):
    overflow = Fail(400, message="This model's maximum context length is 8192 tokens.")
    run = lab.one_run(sh("touch early"), overflow, task={"grader": "test -e late"})
    assert (run.outcome, run.stop_reason) == ("failed", "context")
    assert (lab.run().runs, len(lab.server.requests)) == ([run], 2)


@pytest.mark.parametrize("api", APIS)
def test_a_refusal_is_not_finished(lab, api):
    assert lab.one_run(Say("No.", refused=True), api=api).stop_reason == "refused"


def test_a_providers_failure_is_not_the_skills(lab):
    run = lab.one_run(Say(failed=True), limits={"outage_seconds": 0.5}, task={"grader": "false"})
    assert run.outcome == "model_error"


def test_each_reply_is_saved_with_its_reasoning_version_and_price(lab):
    url = lab.server.endpoint("anthropic").base_url
    lab.describe(model={"api": "anthropic", "name": "claude-haiku-4-5", "base_url": url})
    report = lab.run(in_order(Say("Done.", reasoning="Hmm.")))
    [reply] = [event for event in report.runs[0].transcript if event.kind == "reply"]
    assert (reply.reasoning, report.model_versions) == ("Hmm.", [reply.model])
    assert reply.usd == report.usd_spent == pytest.approx((100 * 1 + 10 * 5) / 1e6)
    assert report.arms[0].means["usd"] == reply.usd
    assert "$0.000" in lab.invoke("report", "results").stdout


def test_git_commit_and_python_work(lab):
    need("/usr/bin/git")
    work = sh("python -c 'print(1)' > a && git init -q && git add a && git commit -qm First")
    assert lab.one_run(work, task={"grader": "git log | grep First"}).outcome == "passed"
