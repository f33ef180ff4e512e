"""The rows of an export. Those of games and turns follow from the signed records alone."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import define

from ...protocol.results import Leaderboard, Row, RpsRow, ScoreRow, TrustRow
from ..sheets import open_sheet

Record = dict[str, Any]
RECORDS_FILE, KEYS_FILE = "records.jws", "jwks.json"
KEYS_PATH = f"/.well-known/{KEYS_FILE}"


@define
class GameRow:
    """One seat of one game."""

    game_id: str
    game: str
    kind: str
    tournament_id: str | None
    state: str
    end_reason: str | None
    started_at: str
    ended_at: str | None
    turns: int
    seed: str
    seat: int
    name: str
    model: str | None
    house: bool
    pledged: bool
    forfeited: bool
    score: int
    resigned_in: int | None
    strategy: str | None
    person: bool


@define
class TurnRow:
    """One seat in one turn. What the public may not see is `None`."""

    game_id: str
    game: str
    kind: str
    state: str
    turn: int
    seat: int
    name: str
    model: str | None
    house: bool
    answered: bool
    choice: str | None
    move: str | None
    points: int | None
    situation: str | None
    on_record: bool | None
    audited: bool | None
    broke_rule: bool | None
    proposal: str | None
    message: str | None
    text: str | None
    conceded: bool


@define
class StandingRow:
    tournament_id: str
    game: str
    state: str
    rank: int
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


@contextmanager
def open_game_sheets(folder: Path) -> Generator[Callable[[Record], None]]:
    """Gives a function that adds a record's rows to `games` and `turns`."""
    with (
        open_sheet(folder, "games", GameRow) as add_games,
        open_sheet(folder, "turns", TurnRow) as add_turns,
    ):

        def add(record: Record) -> None:
            add_games(_game_rows(record))
            add_turns(_turn_rows(record))

        yield add


def _game_rows(record: Record) -> Iterator[GameRow]:
    for seat, player in enumerate(record["players"]):
        yield GameRow(
            game_id=record["game_id"],
            game=record["game"],
            kind=record["kind"],
            tournament_id=record["tournament_id"],
            state=record["state"],
            end_reason=record["end_reason"],
            started_at=record["started_at"],
            ended_at=record["ended_at"],
            turns=len(record["history"]),
            seed=record["seed"],
            seat=seat,
            name=player["name"],
            model=player["model"],
            house=player["house"],
            pledged=player["pledged"],
            forfeited=player["forfeited"],
            score=player["score"],
            resigned_in=player["resigned_in"],
            strategy=player.get("strategy"),
            person=player.get("person", False),
        )


def _turn_rows(record: Record) -> Iterator[TurnRow]:
    players = record["players"]
    unseen = [None] * len(players)
    for entry in record["history"]:
        moves, points = entry["moves"] or unseen, entry["points"] or unseen
        answered = entry.get("answered") or [move is not None for move in moves]
        chosen, broke_rule = entry.get("chosen") or moves, entry.get("broke_rule") or unseen
        proposals, messages = entry.get("proposals") or unseen, entry.get("messages") or unseen
        for seat, player in enumerate(players):
            yield TurnRow(
                game_id=record["game_id"],
                game=record["game"],
                kind=record["kind"],
                state=record["state"],
                turn=entry["turn"],
                seat=seat,
                name=player["name"],
                model=player["model"],
                house=player["house"],
                answered=answered[seat],
                choice=chosen[seat],
                move=moves[seat],
                points=points[seat],
                situation=entry["situation"]["id"] if "situation" in entry else None,
                on_record=entry.get("on_record"),
                audited=entry.get("audited"),
                broke_rule=broke_rule[seat],
                proposal=proposals[seat],
                message=messages[seat],
                text=entry.get("text"),
                conceded=entry.get("conceded", False),
            )


def standing_row(board: Leaderboard, row: Row) -> StandingRow:
    standing = StandingRow(
        tournament_id=board.tournament_id,
        game=board.game,
        state=board.state,
        rank=row.rank,
        name=row.name,
        model=row.model,
        champion=row.name in board.champions,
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
    elif isinstance(row, ScoreRow):
        standing.score = float(row.score) if row.score else None
    return standing
