"""What providers' limits and errors come to in an experiment's results."""

import pytest

from tests.support.experiments import COOPERATE, hold, model_entrant, where
from tests.support.model_apis.errors import CONTENT_FILTERS, MALFORMED_CALLS
from tests.support.scripted_model import Say, ScriptedModel

SHORT = 'repeats = 1\nturns = 1\nflip_chance = 0\nopponents = "always-betray"\n'


def test_only_games_whose_level_had_no_room_are_played_again(tmp_path, monkeypatch):
    with ScriptedModel(lambda request: COOPERATE) as server:
        claude = model_entrant(server, model="claude-haiku-4-5", api="anthropic")
        plan = SHORT + claude + '[vary]\nreasoning = ["low", "high"]'
        with monkeypatch.context() as earlier:  # release 0.2.0's digests
            earlier.setattr("anthill.lab.models.reasoning._budget", lambda endpoint: 0)
            earlier.setattr("anthill.lab.models.rehearsal._budget_in", lambda body: 0)
            hold(tmp_path, plan)
        before = len(server.requests)
        done = hold(tmp_path, plan)
        hold(tmp_path, plan)
    budgets = [request.body["thinking"]["budget_tokens"] for request in server.requests]
    assert (sorted(budgets[:before]), budgets[before:]) == ([1024, 1024, 2048, 2048], [16_384] * 2)
    assert "no longer count" in done.stderr


@pytest.mark.parametrize(
    ("provider", "answer"), [MALFORMED_CALLS["ollama qwen3"], CONTENT_FILTERS["deepseek"]]
)
def test_malformed_calls_and_filters_forfeit_and_are_no_outage(tmp_path, provider, answer):
    with ScriptedModel(lambda request: answer) as server:
        done = hold(tmp_path, SHORT + model_entrant(server, api=provider))
    assert {game["ending"] for game in where(done.games, entrant="Model")} == {"forfeit"}


def test_a_budget_counts_the_bill_for_ones_own_key_at_openrouter(tmp_path):
    with ScriptedModel(lambda request: Say(calls=COOPERATE.calls, own_key=True)) as server:
        model = model_entrant(server, model="some/model", api="openrouter")
        hold(tmp_path, f"{SHORT}parallel = 1\n{model}[budget]\nusd = 0.5\ntokens = 9000")
    assert len(server.requests) == 1
