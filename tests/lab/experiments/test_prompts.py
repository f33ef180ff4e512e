"""What a model is told in each turn, and what it is not asked."""

import json
import re

import pytest

from tests.support.experiments import hold, model_entrant, offered, where
from tests.support.model_apis.errors import CONTENT_FILTERS
from tests.support.players import open_turn
from tests.support.scripted_model import Say, ScriptedModel, call

HEAD = 'repeats = 1\nturns = 3\nflip_chance = 0\nopponents = "house"\n'
OFFERS = """
from anthill.protocol.games import Rules

class Offers(Rules):
    name, title, summary, longest = "offers", "Offers", "Offer, then wait.", 2
    choices = ("5", "6", "refuse", "wait")

    def briefing(self, settings): return ["Offer `5` or `6`, or `refuse`. Then `wait`."]
    def legal_moves(self, play, seat): return self.choices[:3] if play.turn == 1 else ("wait",)
    def points(self, play, moves): return [int(move == "6") for move in moves]

GAME = Offers()
"""


@pytest.fixture
def model():
    with ScriptedModel(lambda request: call("move", choice=offered(request)[0])) as server:
        yield server


def test_a_turn_template_is_sent_and_an_edit_of_it_is_played_again(tmp_path, model):
    for word in "Red", "Blue":
        lines = "{% for it in turns %}{{ it.moves[seat] }} {% endfor %}"
        (tmp_path / "turn.txt").write_text(word + " {{ turn }} {{ score }}: " + lines)
        hold(tmp_path, HEAD + model_entrant(model, turn="turn.txt", history=1))
        assert model.requests[-1].prompts[0].startswith(f"{word} 3 6: cooperate\n\nCall the move")
    assert len(model.requests) == 6


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        (None, "turn: t.txt: No such"),
        ("{{ rules }}", "not one of players"),
        ("{now}", "two braces"),
    ],
)
def test_a_bad_turn_template_is_refused(tmp_path, model, template, cause):
    if template:
        (tmp_path / "t.txt").write_text(template)
    assert cause in hold(tmp_path, HEAD + model_entrant(model, turn="t.txt")).stderr


@pytest.mark.parametrize(("last", "shown"), [(0, []), (1, ["2"]), (5, ["1", "2"])])
def test_a_window_of_history(tmp_path, model, last, shown):
    hold(tmp_path, HEAD + model_entrant(model, history=last))
    assert re.findall(r"Turn (\d):", model.requests[-1].prompts[0]) == shown


@pytest.mark.parametrize("answers", ["tool", "text"])
def test_a_note_reaches_its_writers_next_turn_alone_even_after_a_stop(tmp_path, model, answers):
    def write(request):
        note = f"Plan {'B' if 'Other' in request.system else 'A'}{open_turn(request)}."
        text = Say(f"Note: {note}\nMove: betray")
        return call("move", choice="betray", note=note) if request.tools else text

    model.script = write
    entrants = model_entrant(model, notes=True, answers=answers)
    entrants += model_entrant(model, "Other", instructions="Other", answers=answers)
    plan = f"repeats = 1\nturns = 3\nparallel = 1\n{entrants}[budget]\ntokens = "
    assert hold(tmp_path, f"{plan}300").exit_code == 1
    done = hold(tmp_path, f"{plan}9000")
    assert len(model.requests) == 12
    for row in done.turns:
        is_shown = row["entrant"] == "Model" and row["turn"] > 1
        assert re.findall(r"Plan (\w+)", row["prompt"]) == [f"A{row['turn'] - 1}"] * is_shown
    assert where(done.turns, entrant="Model", turn=3)[0]["note"] == "Plan A3."


def test_numbers_keep_their_names_and_one_legal_move_is_not_asked(tmp_path, model):
    (tmp_path / "offers.py").write_text(OFFERS)
    head = 'game = "offers.py"\nrepeats = 1\nopponents = "house"\n'
    done = hold(tmp_path, head + model_entrant(model, labels="neutral"))
    [request] = model.requests
    assert offered(request) in (["5", "6", "F"], ["5", "6", "J"])
    assert [row["choice"] for row in done.turns] == ["5", "wait"]


def test_only_the_arenas_prompt_warns_of_lies(tmp_path, model):
    def talk(request):
        said = "message" in request.tools
        return call("message", text="Hi.") if said else call("move", choice="betray")

    model.script = talk
    for system, is_wary in ("arena", True), ("neutral", False):
        model.requests.clear()
        plan = "repeats = 1\nturns = 1\ntalk = true\nself_play = true\n"
        hold(tmp_path, plan + model_entrant(model, system=system))
        sent = json.dumps([request.body for request in model.requests])
        assert bool(re.search(r"\blie\b|untrusted", sent)) == is_wary and "Hi." in sent


def test_a_model_that_refuses_is_not_asked_again_with_another_prompt(tmp_path, model):
    _, filtered = CONTENT_FILTERS["azure"]
    model.script = lambda it: call("message", text="Hi.") if "message" in it.tools else filtered
    hold(tmp_path, "repeats = 1\nturns = 1\ntalk = true\nself_play = true\n" + model_entrant(model))
    asked = [request.prompts[0] for request in model.requests if "move" in request.tools]
    assert asked and all("Hi." in prompt for prompt in asked)


def test_neutral_labels_hide_the_roles_that_would_give_the_moves_away(tmp_path, model):
    head = 'game = "battle-of-the-sexes"\nrepeats = 1\nturns = 2\nopponents = "copycat"\n'
    done = hold(tmp_path, head + model_entrant(model, labels="neutral", system="neutral"))
    sent = json.dumps([request.body for request in model.requests])
    assert "Your role is Column player." in sent and not re.search("(?i)opera|football", sent)
    assert {row["role"] for row in done.roles} == {"Opera lover", "Football fan"}


def test_a_prediction_offers_only_the_seats_that_are_still_in(tmp_path, model):
    asked = []

    def answer(request):
        if "prediction" not in request.tools:
            is_talk = "message" in request.tools
            return call("message", text="") if is_talk else call("move", choice=offered(request)[0])
        [tool] = request.body["tools"]
        seats = tool["function"]["parameters"]["properties"]["choices"]["items"]["enum"]
        whom = re.search("the moves of (.*), in that order", request.prompts[0])[1].split(", ")
        asked.append((len(seats), len(whom) + 1))
        return call("prediction", choices=seats[: len(whom)])

    model.script = answer
    head = 'game = "werewolf"\nrepeats = 1\nself_play = true\n'
    hold(tmp_path, head + model_entrant(model, predict=True))
    assert asked and all(offers == living < 7 for offers, living in asked)
