import pytest

from anthill.lab.studies.reports.report import build_report
from tests.lab.studies.lab import sh
from tests.support.model_apis import PROVIDERS
from tests.support.model_apis.errors import CONTENT_FILTERS, MALFORMED_CALLS
from tests.support.scripted_model import Say, in_order


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_run_of_two_requests_passes_on_every_provider(lab, provider):
    step = Say(calls=(("shell", {"command": "echo hi | tee made"}),), reasoning="Make it.")
    run = lab.one_run(step, api=provider, task={"grader": "test -s made"})
    assert (run.outcome, len(lab.server.requests)) == ("passed", 2)
    assert "hi" in lab.results[0]


def test_a_malformed_call_costs_a_turn_and_an_empty_reply_costs_none(lab):
    provider, malformed = MALFORMED_CALLS["groq"]
    lab.describe(task={"grader": "test -e out"}, api=provider, limits={"turns": 3})
    [run] = lab.run(in_order(Say(usage=None), malformed, sh("touch out"))).runs
    assert (run.outcome, run.stop_reason) == ("passed", "finished")
    assert "was malformed" in lab.server.requests[-1].prompts[-1]


@pytest.mark.parametrize(
    ("provider", "answer", "stop_reason"),
    [(*MALFORMED_CALLS["ollama qwen3"], "turns"), (*CONTENT_FILTERS["azure"], "refused")],
)
def test_a_run_that_the_model_or_a_filter_ends_is_counted(lab, provider, answer, stop_reason):
    lab.describe(task={"grader": "test -e out"}, api=provider, limits={"turns": 2})
    [run] = lab.run(lambda _: answer).runs
    assert (run.outcome, run.stop_reason) == ("failed", stop_reason)
    assert run.tokens and not run.flags


def test_a_study_is_sent_its_level_and_one_frozen_without_room_for_it_says_so(lab):
    url = lab.server.endpoint("anthropic").base_url
    model = {"api": "anthropic", "name": "claude-haiku-4-5", "base_url": url, "reasoning": "high"}
    lab.describe(model=model)
    assert "did not get" not in str(lab.run().notes)
    assert lab.server.requests[0].body["thinking"]["budget_tokens"] == 16_384
    (lab.copy.code / "anthill/lab/models").mkdir(parents=True)  # as release 0.2.0 has it
    assert 'did not get the tokens that reasoning = "high"' in str(build_report(lab.copy).notes)
