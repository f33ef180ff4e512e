"""A model in a seat: its prompts, labels, pledge and predictions, and its saved answers."""

import time
from contextlib import suppress

import msgspec
from attrs import evolve, fields, frozen

from ....protocol.engine.draws import Draws
from ....protocol.engine.rules import Rules
from ....protocol.engine.strategy import Answer
from ....protocol.views import PlayerView, seat_name
from ...models import MAX_TOKENS
from ...players.model import ModelPlayer, Replier, has_one_move
from ...players.player import NoMove, Player, Trace
from ..database import Results
from ..planning.conditions import digest_of
from ..planning.labels import Mask, neutral_labels, neutral_roles
from ..planning.schedule import Fixture
from . import predictions
from .seats import PLEDGE, Seat

_DECLINE = "decline"
_PLEDGE_QUESTION = "The game has not begun. First choose whether to make the pledge, or to decline."


def seat_model(seat: Seat, at: int, fixture: Fixture, draws: Draws, model: Replier) -> None:
    """Gives the seat its player."""
    entrant, condition, prompt = seat.who.entrant, fixture.condition, seat.who.prompt
    assert prompt is not None
    rules = condition.rules
    mask = Mask({}, draws if entrant.shuffle else None)
    if entrant.labels == "neutral":
        mask = evolve(mask, labels=neutral_labels(rules.choices, draws), roles=neutral_roles(rules))
    has_pledges = len(fixture.seats) < rules.seats or any(
        each.entrant.may_pledge for each in fixture.seats.values()
    )
    system = prompt.render_system(rules, condition.settings, mask, has_pledges, at)
    max_tokens, answers = entrant.max_tokens or MAX_TOKENS, entrant.answers or "tool"
    player = ModelPlayer(model, system, max_tokens, answers, entrant.notes)

    def situation(shown: PlayerView) -> str:
        return prompt.render_turn(shown, _last_note(seat) if entrant.notes else None)

    def rivals_role(turn: int) -> str | None:
        return predictions.role_to_predict(condition, 1 - at, turn) if rules.seats == 2 else None

    async def play(view: PlayerView, trace: Trace) -> Answer:
        shown = mask.view(view)
        told = situation(shown)
        if trace.predictions:
            expected = list(map(mask.label, trace.predictions))
            told += f"\n{predictions.recalled(shown, expected, rivals_role(trace.turn))}"
        answer = await player.answer(shown, told, trace)
        return evolve(answer, choice=mask.move_for(answer.choice))

    async def predict(view: PlayerView, trace: Trace) -> Answer:
        shown, seats = mask.view(view), predictions.seats_to_predict(view, condition)
        if seats and not has_one_move(view):
            words = _words_of_others(view, shown, rules, mask)
            has_amounts = condition.survey.has_amounts
            if role := rivals_role(trace.turn):
                types = condition.survey.moves_in_role[role]
                words, has_amounts = words if str in types else [], int in types
            if not (words or has_amounts):  # its move is several amounts
                return Answer()
            question = predictions.prediction_question(shown, seats, words, has_amounts, role)
            with suppress(NoMove):
                moves = await player.put(situation(shown), question, trace, predictions.TRIES)
                expected = dict(zip(seats, map(mask.move_for, moves), strict=True))
                trace.predictions = list(map(expected.get, range(rules.seats)))
        return Answer()

    async def choose_pledge(view: PlayerView, trace: Trace) -> Answer:
        options = mask.order((PLEDGE, _DECLINE), trace.turn, at)
        return Answer(await player.choose(_PLEDGE_QUESTION, options, trace))

    seat.player, seat.choose_pledge = play, choose_pledge if entrant.chooses_pledge else None
    seat.predict = predict if entrant.predict else None


def _words_of_others(view: PlayerView, shown: PlayerView, rules: Rules, mask: Mask) -> list[str]:
    """The words that others may play: the seat's own as shown, and then the game's other ones.

    The others' legal moves are private, so all words are offered but the seats that are out.
    """
    assert view.open is not None
    skipped = {*view.choices, *map(seat_name, view.open.left or ())}
    others = [word for word in rules.choices if word not in skipped]
    return [*shown.choices, *map(mask.label, mask.order(others, view.open.turn, view.seat))]


def _last_note(seat: Seat) -> str | None:
    """From the last turn in which the model was asked for a move."""
    moved = [
        it for it in seat.traces.values() if it.choice is not None and it.prompt != it.talk_prompt
    ]
    return moved[-1].note if moved else None


@frozen
class _Saved:
    answer: Answer
    trace: Trace


def remember_answers(seat: Seat, results: Results, game: str) -> None:
    """Saves each answer, and gives it again if a resumed game comes to the same question."""
    seat.player = seat.player and _remembering(seat.player, results, game)
    seat.choose_pledge = seat.choose_pledge and _remembering(seat.choose_pledge, results, game)
    seat.predict = seat.predict and _remembering(seat.predict, results, game, "prediction")


def _remembering(player: Player, results: Results, game: str, *kind: str) -> Player:
    async def play(view: PlayerView, trace: Trace) -> Answer:
        asked = view.open and evolve(view.open, deadline="")
        question = digest_of(trace.turn, view.seat, view.players, view.history, asked, *kind)
        if text := results.answer(game, question):
            saved = msgspec.json.decode(text, type=_Saved)
            for field in fields(Trace):
                setattr(trace, field.name, getattr(saved.trace, field.name))
            return saved.answer
        started = time.monotonic()
        answer = await player(view, trace)
        timed = evolve(trace, seconds=trace.seconds + time.monotonic() - started)
        results.put_answer(game, question, msgspec.json.encode(_Saved(answer, timed)))
        results.commit()
        return answer

    return play
