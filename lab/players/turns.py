"""An entrant's own view of a game, a row per turn, with what went on inside its player."""

from collections.abc import Mapping, Sequence

import trio
from attrs import asdict, define, fields_dict

from ...protocol.client import Answer, PlayerView
from ...protocol.client.answers import is_message
from ...protocol.views import (
    Facts,
    GameName,
    Move,
    OwnEntry,
    Round,
    RoundResult,
    SettledRound,
    facts_for,
    opponent_of,
)
from ..models import ModelError
from .player import NoMove, Player, Trace
from .wording import was_asked


@define(kw_only=True)
class OwnTurn:
    """What does not apply to a game, or was never revealed, is `None`."""

    game_id: str
    game: GameName
    entrant: str
    seat: int
    turn: int
    choice: Move | None
    move: Move | None = None
    flipped: bool | None = None
    opponent_move: Move | None = None
    points: int | None = None
    situation: str | None = None
    on_record: bool | None = None
    audited: bool | None = None
    broke_rule: bool | None = None
    proposal: str | None = None
    note: str | None
    message: str | None = None
    # By seat, as far as this player saw.
    moves: Sequence[Move | None] | None = None
    proposals: Sequence[str | None] | None = None
    messages: list[str | None] | None = None
    result: RoundResult | None = None
    text: str | None = None
    conceded: bool | None = None
    outage: bool
    seconds: float
    input_tokens: int | None
    output_tokens: int | None
    errors: list[str]
    api_errors: list[str]
    system: str | None
    prompt: str | None
    talk_prompt: str | None = None
    replies: list[str]
    reasoning: str | None = None
    model_version: str | None = None
    usd: float | None = None
    invalid: int = 0
    role: str | None = None
    asked: bool = True  # false in a turn that it sat out
    facts: Facts | None = None  # those for all seats, and those about its own
    predictions: list[Move | None] | None = None


_COLUMNS = fields_dict(OwnTurn)


async def ask(player: Player, view: PlayerView, trace: Trace) -> Answer:
    """The player's answer. However this ends, `trace` says how it went."""
    started, trace.outage = trio.current_time(), False
    try:
        answer = await player(view, trace)
    except NoMove as error:
        trace.errors.append(str(error))
        raise
    except ModelError as error:
        trace.api_errors.append(str(error))
        raise
    except trio.Cancelled:
        (trace.api_errors if trace.outage else trace.errors).append("No answer came in time.")
        raise
    finally:
        trace.seconds = round(trace.seconds + trio.current_time() - started, 3)
    if is_message(answer, view):
        trace.message, trace.talk_prompt = answer.message, trace.prompt
    else:
        trace.choice, trace.note = answer.choice, answer.note
    return answer


def own_turns(entrant: str, view: PlayerView, traces: Mapping[int, Trace]) -> list[OwnTurn]:
    """Every turn that was revealed, or that the player was asked."""
    entries = {entry.turn: entry for entry in view.history}
    rows: list[OwnTurn] = []
    for turn in sorted({*entries, *traces}):
        trace = traces.get(turn, Trace(turn))
        row = OwnTurn(
            game_id=view.game_id,
            game=view.game,
            entrant=entrant,
            seat=view.seat,
            **asdict(trace, filter=lambda field, _: field.name in _COLUMNS),
        )
        if entry := entries.get(turn):
            _reveal(row, entry)
        rows.append(row)
    return rows


def _reveal(row: OwnTurn, entry: OwnEntry | Round) -> None:
    seat = row.seat
    if entry.moves and entry.points:  # a seat that has left a colony sees only what the public does
        row.moves, row.move, row.points = entry.moves, entry.moves[seat], entry.points[seat]
    if isinstance(entry, OwnEntry):
        row.flipped, row.conceded = entry.flipped, bool(entry.conceded)
        row.messages, row.text = entry.messages or None, entry.text or None
        row.message = row.messages[seat] if row.messages else None
        row.opponent_move = entry.moves[opponent_of(seat)] if len(entry.moves) == 2 else None
        row.role = entry.roles[seat] if entry.roles else None
        row.asked, row.facts = was_asked(entry, seat), facts_for(entry, seat) or None
        if entry.proposals:
            row.proposals, row.proposal = entry.proposals, entry.proposals[seat]
        return
    row.situation, row.on_record = entry.situation.id, entry.on_record
    row.broke_rule = entry.broke_rule[seat] if entry.broke_rule else None
    row.proposals, row.proposal, row.result = entry.proposals, entry.proposals[seat], entry.result
    row.audited = entry.audited if isinstance(entry, SettledRound) else None
