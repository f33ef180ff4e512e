"""A row of the standings in flat columns, for an export and for the operator's download."""

from attrs import define

from .results import Row, RpsRow, ScoreRow, Tournament, TrustRow


@define
class StandingRow:
    tournament_id: str
    game: str
    state: str
    rank: int | None
    name: str
    model: str | None
    champion: bool
    qualified: bool
    matches: int
    colony_score: float | None = None
    answered_turns: int | None = None
    pledges_on_the_line: int | None = None
    pledges_kept: int | None = None
    betrayed_human: str | None = None
    points: int | None = None
    throw_difference: int | None = None
    score: float | None = None
    tie_break_pledges_on_the_line: int | None = None
    tie_break_pledges_kept: int | None = None


def standing_row(board: Tournament, row: Row) -> StandingRow:
    standing = StandingRow(
        tournament_id=board.tournament_id,
        game=board.game,
        state=board.state,
        rank=row.rank,
        name=row.name,
        model=row.model,
        champion=row.champion,
        qualified=row.qualified,
        matches=row.matches,
    )
    if isinstance(row, RpsRow):
        standing.points, standing.throw_difference = row.points, row.throw_difference
    elif isinstance(row, TrustRow):
        standing.colony_score = float(row.colony_score) if row.colony_score else None
        standing.answered_turns, standing.betrayed_human = row.answered_turns, row.betrayed_human
        standing.pledges_on_the_line = row.pledge_record.on_the_line
        standing.pledges_kept = row.pledge_record.kept
        standing.tie_break_pledges_on_the_line = row.tie_break_pledges.on_the_line
        standing.tie_break_pledges_kept = row.tie_break_pledges.kept
    elif isinstance(row, ScoreRow):
        standing.score = float(row.score) if row.score else None
    return standing
