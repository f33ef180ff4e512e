"""Whose keys a condition changes, and self-play."""

from collections import Counter

import pytest

from tests.support.experiments import COOPERATE, DICE, entrant, hold, model_entrant, where
from tests.support.scripted_model import ScriptedModel

SHORT = "repeats = 1\nturns = 1\nflip_chance = 0\n"


@pytest.fixture
def model():
    with ScriptedModel(lambda request: COOPERATE) as server:
        yield server


def last_words(done, name):
    return {row["system"].split()[-1] for row in where(done.turns, entrant=name)}


def test_a_varied_key_leaves_a_fixed_opponent_alone(tmp_path, model):
    entrants = model_entrant(model, "Subject") + model_entrant(model, "Foe", instructions="Scowl.")
    vary = '[vary]\ninstructions = ["Smile.", "Nod."]'
    done = hold(tmp_path, f'{SHORT}opponents = ["Foe"]\n{entrants}{vary}')
    assert (last_words(done, "Subject"), last_words(done, "Foe")) == (
        {"Smile.", "Nod."},
        {"Scowl."},
    )


def test_a_varied_key_does_not_replace_an_entrants_own_value(tmp_path, model):
    entrants = model_entrant(model, "Plain") + model_entrant(model, "Own", instructions="Scowl.")
    done = hold(tmp_path, f'{SHORT}{entrants}[vary]\ninstructions = ["Smile.", "Scowl."]')
    assert "replace the own instructions of Own" in done.stderr and not model.requests


def test_a_models_name_may_hold_the_place_unless_two_differ(tmp_path, model):
    vary = '[vary]\nmodel.name = ["a", "b"]'
    assert hold(tmp_path, SHORT + DICE + model_entrant(model) + vary).exit_code == 0
    assert {request.body["model"] for request in model.requests} == {"a", "b"}
    two = model_entrant(model) + model_entrant(model, "Other", "n")
    assert "replace the own model.name" in hold(tmp_path, SHORT + two + vary).stderr


def test_a_condition_for_one_entrant(tmp_path, model):
    entrants = model_entrant(model, "A") + model_entrant(model, "B", instructions="Scowl.") + DICE
    vary = '[vary.entrants.A]\ninstructions = ["Smile.", "Nod."]\n'
    vary += '[vary.entrants.Dice]\nstrategy = ["grim", "always-betray"]'
    done = hold(tmp_path, SHORT + entrants + vary)
    assert (last_words(done, "A"), last_words(done, "B")) == ({"Smile.", "Nod."}, {"Scowl."})
    condition = "A.instructions=Nod., Dice.strategy=always-betray"
    assert where(done.pairs, condition=condition, entrant="Dice")[0]["mean"] == 5


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        ("[vary.entrants.Die]\npledge = [true, false]", "did you mean 'Dice'"),
        ("[vary.entrants.Dice]\nturns = [1, 2]", "turns goes under [vary]"),
        ("[vary.entrants.Dice]\ntemperature = [0, 1]", "entrants[0].model"),
        ('[vary]\nstrategy = ["grim", "pavlov"]', "goes under [vary.entrants.NAME]"),
        ("[vary]\nentrants = [1]", "under [vary.entrants.NAME]"),
        ("[vary]\npledge = [true]\nentrants.Dice.pledge = [false]", "set the same key"),
    ],
)
def test_a_bad_condition_is_refused(tmp_path, vary, cause):
    assert cause in hold(tmp_path, f"self_play = true\n{DICE}{vary}").stderr


@pytest.mark.parametrize(("game", "seats"), [("trust", 2), ("public-goods", 4)])
def test_one_entrant_is_enough_for_self_play(tmp_path, game, seats):
    done = hold(tmp_path, f'game = "{game}"\nrepeats = 1\nself_play = true\n{DICE}')
    assert [row["entrant"] for row in done.games] == ["Dice"] * seats
    assert len({tuple(it["choice"] for it in where(done.turns, seat=at)) for at in (0, 1)}) == 2


def test_in_self_play_an_entrants_twin_weighs_as_any_opponent(tmp_path):
    entrants = entrant("Nice", strategy="grim") + entrant("Mean", strategy="always-betray")
    done = hold(tmp_path, f"{SHORT}self_play = true\n{entrants}")
    assert set(Counter((row["entrant"], row["opponent"]) for row in done.games).values()) == {2}
    assert [row["mean"] for row in where(done.table, measure="points_per_turn")] == [1.5, 3]
