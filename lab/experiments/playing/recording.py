"""What is kept of a game once it has ended or stopped."""

from operator import attrgetter

from attrs import fields

from ....protocol.engine.audiences import Audiences
from ....protocol.engine.game import Game
from ....protocol.engine.setup import Step
from ...players.player import Trace
from ...players.turns import OwnTurn, own_turns
from ..planning.conditions import RELEASE, Condition
from ..played import Details, ModelUsage, Played, SeatRecord
from .measuring import PREDICTION, LegalMoves, measure, score_predictions
from .seats import BEFORE_THE_GAME, Seat, Seats

_NOT_DETAILS = ("game_id", "game", "entrant", "seat", "turn")
_DETAILS = [field.name for field in fields(OwnTurn) if field.name not in _NOT_DETAILS]
_text = attrgetter("text")


def played_of(condition: Condition, game: Game, seats: Seats, legal: LegalMoves) -> Played:
    rules, history = game.rules, game.history
    failures = {at: seat.failure for at, seat in seats.items() if seat.failure}
    counts, scores = "outage" not in failures.values(), game.scores(True)
    # Where a game has more to a turn than moves and points, each seat's view of it is saved.
    has_details = rules.talk or rules.has_seat_roles or not rules.has_fixed_moves
    has_details = has_details or game.kept_scores or any(map(_text, history))
    if failures and game.is_match:
        game.left_after.update(dict.fromkeys(failures, len(history)))
    records: list[SeatRecord] = []
    for at, seat in seats.items():
        record = SeatRecord(scores[at], game.full_score(at, True), pledged=seat.pledged)
        if not counts:
            is_down = seat.failure == "outage"
            record.ending, record.cause = (
                ("outage", seat.cause) if is_down else ("called_off", None)
            )
        elif seat.failure:
            record.ending, record.cause = "forfeit", seat.cause
            record.forfeited_in = seat.failed_in
        if rules.ranking.has_winner and counts:
            record.match_points = rules.ranking.tally(game.play, at)["points"]
        if seat.player or has_details:
            _add_details(record, game, at, seat)
        records.append(record)
    played = Played(
        release=RELEASE,
        seats=records,
        first_seat=min(seats),
        length=game.length,
        table_score=sum(scores),
        chosen=[turn.chosen for turn in history],
        moves=[tuple(turn.moves) for turn in history],
        points=[turn.points for turn in history],
        roles=[list(turn.opening.roles) for turn in history] if rules.has_seat_roles else [],
        is_cut_short=game.state == "playing",
        counts=counts,
    )
    if failures and any(seat.is_out_of_time for seat in seats.values()):
        played.timed_out_after = condition.plan.turn_seconds
    if counts:
        if played.is_cut_short and len(failures) == 1:
            _concede(game, *failures)
        for record, (at, seat) in zip(records, seats.items(), strict=True):
            record.measured = measure(game, at, legal)
            if seat.predict:
                record.measured[PREDICTION] = score_predictions(condition, game, seat.traces, legal)
    return played


def _concede(game: Game, seat: int) -> None:
    """Concedes the remaining turns as an arena would, so that the measures cover them too."""
    del game.left_after[seat]
    game.apply(Step("resign", 0, seat))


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
    prices = [usd for trace in traces if (usd := trace.charged_usd or trace.usd) is not None]
    return ModelUsage(
        replies=sum(len(trace.replies) for trace in traces),
        invalid=sum(trace.invalid for trace in traces),
        input_tokens=sum(trace.input_tokens or 0 for trace in traces),
        output_tokens=sum(trace.output_tokens or 0 for trace in traces),
        usd=sum(prices) if prices else None,
        versions=tuple(sorted({trace.model_version for trace in traces if trace.model_version})),
        charged_tokens=sum(trace.charged_tokens for trace in traces),
        is_unreported=any(trace.is_unreported for trace in traces),
    )
