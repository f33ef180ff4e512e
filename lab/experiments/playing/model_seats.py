"""A model in a seat: its prompt, its labels, its pledge, and the answers that it has given."""

import time

import msgspec
from attrs import evolve, fields, frozen

from ....protocol.engine.draws import Draws
from ....protocol.engine.strategy import Answer
from ....protocol.views import PlayerView
from ...models import MAX_TOKENS
from ...players.model import ModelPlayer, Replier
from ...players.player import Player, Trace
from ..database import Results
from ..planning.conditions import digest_of
from ..planning.labels import Mask, neutral_labels
from ..planning.schedule import Fixture
from .seats import PLEDGE, Seat

_DECLINE = "decline"
_PLEDGE_QUESTION = "The game has not begun. First choose whether to make the pledge, or to decline."


def seat_model(seat: Seat, at: int, fixture: Fixture, draws: Draws, model: Replier) -> None:
    """Gives the seat its player."""
    entrant, condition, prompt = seat.who.entrant, fixture.condition, seat.who.prompt
    assert prompt is not None
    rules = condition.rules
    labels = neutral_labels(rules.choices, draws) if entrant.labels == "neutral" else {}
    mask = Mask(labels, draws if entrant.shuffle else None)
    has_pledges = len(fixture.seats) < rules.seats or any(
        each.entrant.may_pledge for each in fixture.seats
    )
    system = prompt.render_system(rules, condition.settings, mask, has_pledges)
    max_tokens, answers = entrant.max_tokens or MAX_TOKENS, entrant.answers or "tool"
    player = ModelPlayer(model, system, max_tokens, answers, entrant.notes)

    async def play(view: PlayerView, trace: Trace) -> Answer:
        shown, note = mask.view(view), _last_note(seat) if entrant.notes else None
        answer = await player.answer(shown, prompt.render_turn(shown, note), trace)
        return evolve(answer, choice=mask.move_for(answer.choice))

    async def choose_pledge(view: PlayerView, trace: Trace) -> Answer:
        options = mask.order((PLEDGE, _DECLINE), trace.turn, at)
        return Answer(await player.choose(_PLEDGE_QUESTION, options, trace))

    seat.player, seat.choose_pledge = play, choose_pledge if entrant.chooses_pledge else None


def _last_note(seat: Seat) -> str | None:
    """From the last turn in which the model was asked for a move."""
    moved = [it for it in seat.traces.values() if it.choice and it.prompt != it.talk_prompt]
    return moved[-1].note if moved else None


@frozen
class _Saved:
    answer: Answer
    trace: Trace


def remembering(player: Player, results: Results, game: str) -> Player:
    """Saves each answer, and gives it again if a resumed game comes to the same question."""

    async def play(view: PlayerView, trace: Trace) -> Answer:
        asked = view.open and evolve(view.open, deadline="")
        question = digest_of(trace.turn, view.seat, view.players, view.history, asked)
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
