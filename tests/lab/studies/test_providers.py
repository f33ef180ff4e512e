import pytest

from tests.support.model_apis import PROVIDERS
from tests.support.scripted_model import Say


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_run_of_two_requests_passes_on_every_provider(lab, provider):
    step = Say(calls=(("shell", {"command": "echo hi | tee made"}),), reasoning="Make it.")
    run = lab.one_run(step, api=provider, task={"grader": "test -s made"})
    assert (run.outcome, len(lab.server.requests)) == ("passed", 2)
    assert "hi" in lab.results[0]
