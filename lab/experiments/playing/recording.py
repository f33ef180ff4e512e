"""What is kept of a game once it has ended or stopped."""

from operator import attrgetter

from attrs import fields

from ....protocol.engine.audiences import Audiences
from ....protocol.engine.game import Game
from ....protocol.games.trust.pledges import pledge_record
from ...players.player import Trace
from ...players.turns import OwnTurn, own_turns
from ..planning.conditions import RELEASE
from ..played import Details, ModelUsage, Played, SeatRecord
from .seats import BEFORE_THE_GAME, Seat

_text = attrgetter("text")
_NOT_DETAILS = ("game_id", "game", "entrant", "seat", "turn")
_DETAILS = [field.name for field in fields(OwnTurn) if field.name not in _NOT_DETAILS]


def played_of(game: Game, seats: list[Seat], seconds: float) -> Played:
    rules, play, history = game.rules, game.play, game.history
    scores, failures = game.scores(True), [seat.failure for seat in seats]
    counts = "outage" not in failures
    has_details = rules.talk or rules.family == "otr" or any(map(_text, history))
    if game.is_match and any(failures):
        play.left_after.update({at: len(history) for at, it in enumerate(failures) if it})
    records: list[SeatRecord] = []
    for at, seat in enumerate(seats):
        record = SeatRecord(scores[at], game.full_score(at, True), pledged=seat.pledged)
        if seat.pledged:
            pledge = pledge_record(history, at)
            record.pledge_on_the_line, record.pledge_kept = pledge.on_the_line, pledge.kept
        if rules.ranking.has_winner and counts:
            record.match_points = rules.ranking.tally(play, at)["points"]
        if not counts and seat.failure != "outage":
            record.ending = "called_off"
        elif seat.failure:
            record.ending, record.cause = seat.failure, seat.cause
        if seat.player or has_details:
            _add_details(record, game, at, seat)
        records.append(record)
    return Played(
        release=RELEASE,
        seats=records,
        length=game.length,
        table_score=sum(scores),
        chosen=[turn.chosen for turn in history],
        moves=[turn.moves for turn in history],
        points=[turn.points for turn in history],
        counts=counts,
        timed_out_after=seconds if any(failures) and any(s.is_out_of_time for s in seats) else None,
    )


def _add_details(record: SeatRecord, game: Game, at: int, seat: Seat) -> None:
    record.details = {}
    for row in own_turns("", Audiences(game).own_view(at), seat.traces):
        details: Details = {name: getattr(row, name) for name in _DETAILS}
        if not seat.player:
            details["choice"] = game.history[row.turn - 1].chosen[at]
        details = {name: value for name, value in details.items() if value not in (None, [])}
        if row.turn == BEFORE_THE_GAME:
            record.pledge_details = details
        else:
            record.details[row.turn] = details
    if seat.who.prompt:
        record.spending = _spending(list(seat.traces.values()))


def _spending(traces: list[Trace]) -> ModelUsage:
    prices = [trace.usd for trace in traces if trace.usd is not None]
    return ModelUsage(
        replies=sum(len(trace.replies) for trace in traces),
        invalid=sum(trace.invalid for trace in traces),
        input_tokens=sum(trace.input_tokens or 0 for trace in traces),
        output_tokens=sum(trace.output_tokens or 0 for trace in traces),
        usd=sum(prices) if prices else None,
        versions=sorted({trace.model_version for trace in traces if trace.model_version}),
    )
