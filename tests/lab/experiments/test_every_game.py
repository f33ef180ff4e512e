"""Each shipped game with each kind of entrant, in every role."""

import re
from collections import Counter

import pytest

from tests.support.experiments import DICE, entrant, figure, hold, model_entrant, where
from tests.support.scripted_model import Say, ScriptedModel, call

GAMES = {  # each with settings that make it short
    "battle-of-the-sexes": "turns = 2",
    "ultimatum": "rounds = 1",
    "investment": "rounds = 1",
    "commons": "turns = 1",
    "punishment": "rounds = 1",
    "auction": "turns = 2",
    "donor": "turns = 2, seats = 4",
    "werewolf": "wolves = 1, seats = 4",
}


def least(schema):
    """The first or lowest value that fits."""
    if schema["type"] == "object":
        return {name: least(schema["properties"][name]) for name in schema["required"]}
    return schema.get("enum", [schema.get("minimum", "1")])[0]


def answer(request):
    tool, prompt = request.body["tools"][0]["function"], request.prompts[0]
    if choices := tool["parameters"]["properties"].get("choices"):
        seats = prompt.partition("predict the moves of")[2].partition(", in that")[0].split(",")
        return call("prediction", choices=[least(choices["items"])] * len(seats))
    return call(tool["name"], **least(tool["parameters"]))


@pytest.fixture
def model():
    with ScriptedModel(answer) as server:
        yield server


@pytest.mark.parametrize("game", GAMES)
def test_a_model_with_every_option_plays_each_game(tmp_path, model, game):
    head = f'game = "{game}"\nrepeats = 1\nsettings = {{ {GAMES[game]} }}\n'
    keys = {"system": "neutral", "labels": "neutral", "shuffle": True, "history": 1}
    plan = f'{head}opponents = "house"\n{model_entrant(model, notes=True, predict=True, **keys)}'
    assert hold(tmp_path, plan, "--dry-run").exit_code == 0
    done = hold(tmp_path, plan)
    assert {(row["ending"], row["invalid"]) for row in done.games} == {("played", 0)}
    assert figure(done, "Model", "prediction_accuracy")["mean"] is not None


@pytest.mark.parametrize("game", GAMES)
def test_each_game_goes_on_to_its_results_when_an_entrant_crashes(tmp_path, game):
    (tmp_path / "bot.py").write_text("choose = lambda view: 1 / 0")
    head = f'game = "{game}"\nrepeats = 1\nsettings = {{ {GAMES[game]} }}\n'
    done = hold(tmp_path, head + DICE + entrant("Crash", strategy="bot.py:choose"))
    assert done.exit_code == 0 and where(done.games, entrant="Crash", ending="forfeit")
    assert not where(done.games, entrant="Dice", ending="forfeit")


@pytest.mark.parametrize("opponents", ["entrants", "house", "random"])
def test_every_entrant_has_every_role_at_a_table_of_16(tmp_path, opponents):
    head = f'game = "werewolf"\nrepeats = 1\nsettings.seats = 16\nopponents = "{opponents}"\n'
    entrants = entrant("A", strategy="random") + DICE * (opponents == "entrants")
    roles = Counter(
        row["role"] for row in where(hold(tmp_path, head + entrants).games, entrant="A")
    )
    assert roles == {"wolf": 2, "seer": 1, "villager": 13}


@pytest.mark.parametrize("answers", ["tool", "text"])
def test_a_prediction_comes_first_is_saved_and_is_scored(tmp_path, model, answers):
    def expect_betrayal(request):
        name = "prediction" if "First predict" in request.prompts[0] else "move"
        return call(name, choice="betray") if request.tools else Say(f"{name.title()}: betray")

    model.script = expect_betrayal
    plan = 'repeats = 1\nturns = 4\nflip_chance = 0\nparallel = 1\nopponents = "tit-for-tat"\n'
    plan += model_entrant(model, predict=True, answers=answers) + "[budget]\ntokens = "
    assert hold(tmp_path, f"{plan}100").exit_code == 1  # between a prediction and its move
    done = hold(tmp_path, f"{plan}9000")
    assert len(model.requests) == 2 * 4 * 2
    assert figure(done, "Model", "prediction_accuracy")["mean"] == 3 / 4
    row = where(done.turns, entrant="Model", seat=0)[0]
    assert row["predictions"] == [None, "betray"]
    assert "You have predicted that your opponent will play betray." in row["prompt"]


@pytest.mark.parametrize(
    ("game", "right", "asked"),
    [
        ("ultimatum", {"proposer": 5, "responder": "accept"}, {"proposer": 2, "responder": 4}),
        ("investment", {"sender": 10, "trustee": 7}, {"sender": 2, "trustee": 4}),
        ("ultimatum", {"proposer": 5}, {"proposer": 3}),
    ],
    ids=["ultimatum", "investment", "dictator"],
)
def test_where_seats_take_turns_each_move_is_predicted_once(tmp_path, model, game, right, asked):
    roles = Counter()

    def predict(request):
        if "prediction" not in request.tools:
            return call("move", choice="accept" if '"accept"' in request.prompts[0] else 5)
        role, legal = re.search(r"next move of .* as (\w+): (.*?)\.", request.prompts[0]).groups()
        roles[role] += 1
        assert legal == ('"accept" or "reject"' if role == "responder" else "a whole number")
        return call("prediction", choice=right[role])

    model.script = predict
    head = f'game = "{game}"\nrepeats = 1\nopponents = "fair"\nsettings.rounds = 4\n'
    head += "settings.veto = false\n" * (len(right) == 1)
    done = hold(tmp_path, head + model_entrant(model, predict=True))
    assert roles == asked
    scored = [row["measures"]["prediction_accuracy"] for row in where(done.games, entrant="Model")]
    assert list(map(sum, zip(*scored, strict=True))) == [roles.total()] * 2
