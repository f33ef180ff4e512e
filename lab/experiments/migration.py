"""Brings a results folder of an earlier format up to date, so that no game is paid for again.

Format 1 (release 0.1.0) has a JSON file for each game under `played/`, named by a hash of the plan.
Each model game is played over with the answers in its file, and its repeat keeps the seats that it
had. The files stay as they are, beside a list of those that have been taken.

Format 2 (release 0.2.0) has a database whose games lack their measures. They wait in the table
`earlier_games` until a plan asks for them, and are then played over with their saved moves.
"""

import hashlib
import random
from pathlib import Path
from typing import Any

import attrs
import msgspec

from ...protocol.engine.strategy import Answer
from ...protocol.views import PlayerView
from ..players.player import NoMove, Player, Trace
from .database import Results
from .planning.conditions import Condition, Contestant, Experiment, digest_of
from .planning.schedule import Fixture, design_of, fixture_at, seating_of, unplayed
from .played import Played
from .playing.referee import play
from .playing.seats import Seat, Seats

_TAKEN = "played/.taken"
_RELEASE = "0.1.0"
# In the order in which they were hashed.
_ENTRANT_KEYS = (
    *("name", "axelrod", "command", "confined", "folder", "instructions", "max_tokens"),
    *("model", "pledge", "strategy"),
)
_MODEL_KEYS = ("api", "base_url", "key_variable", "name")
_TRACED = (
    *("seconds", "system", "prompt", "replies", "input_tokens", "output_tokens"),
    *("errors", "api_errors"),
)


async def migrate(experiment: Experiment, results: Results, folder: Path, trial: bool) -> int:
    """Returns how many games it took over. Each file is taken once, so that an edit replays it."""
    record, db = folder / _TAKEN, results.db
    taken = set(record.read_text().split()) if record.exists() else set[str]()
    db.execute("BEGIN")
    if db.execute("PRAGMA user_version").fetchone() == (2,):
        taken |= _from_format_2(experiment, results)
    if db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'earlier_games'").fetchone():
        await _measure_earlier_games(experiment, results)
    files = {path.stem: path for path in folder.glob("played/r*.json") if path.stem not in taken}
    new = await _from_format_1(experiment, results, files) if files else set[str]()
    results.commit()
    if (taken or new) and record.parent.exists() and not trial:
        record.write_text("\n".join(sorted(taken | new)))
    return len(new)


def _from_format_2(experiment: Experiment, results: Results) -> set[str]:
    """Returns the files of format 1 that it had taken."""
    db = results.db
    db.execute(
        "CREATE TABLE seatings "
        "(design TEXT, repeat INTEGER, tables TEXT NOT NULL, PRIMARY KEY (design, repeat))"
    )
    adopted = db.execute("SELECT file, repeat, design, circle FROM adopted").fetchall()
    for condition in experiment.conditions:
        names, rules = [entrant.name for entrant in condition.entrants], condition.rules
        in_circles = rules.seats > 2 and not condition.is_alone and not condition.opponents
        own_design = digest_of(rules.name, condition.plan.seed, names if in_circles else None)
        for _, repeat, design, circle in adopted:
            if design == own_design:
                order = msgspec.json.decode(circle) if in_circles else names
                _keep_seats(results, condition, repeat, order)
    db.execute("DROP TABLE adopted")
    db.execute("CREATE TABLE earlier_games AS SELECT repeat, key, played FROM games WHERE counts")
    db.execute("CREATE UNIQUE INDEX earlier_keys ON earlier_games (repeat, key)")
    db.execute("DELETE FROM games WHERE counts")
    db.execute("PRAGMA user_version = 3")
    return {file for file, *_ in adopted}


async def _measure_earlier_games(experiment: Experiment, results: Results) -> None:
    take = "DELETE FROM earlier_games WHERE repeat = ? AND key = ? RETURNING played"
    for repeat, fixture in unplayed(experiment, results):
        for (text,) in results.db.execute(take, (repeat, fixture.key)).fetchall():
            saved = msgspec.json.decode(text, type=Played)
            seats = {at: _repeating(saved, at, who) for at, who in fixture.seats.items()}
            again = await play(fixture, repeat, experiment.seed_of("draws", repeat), seats)
            saved.is_cut_short = again.is_cut_short
            for old, new in zip(saved.seats, again.seats, strict=True):
                old.forfeited_in, old.measured = new.forfeited_in, new.measured
            results.put_game(repeat, fixture.key, saved)
    if not results.db.execute("SELECT 1 FROM earlier_games").fetchone():
        results.db.execute("DROP TABLE earlier_games")


def _repeating(saved: Played, at: int, who: Contestant) -> Seat:
    """A seat that makes the saved moves, and forfeits where they end."""
    record, moves = saved.seats[at], (chosen[at] for chosen in saved.chosen)
    seat = Seat(who, random.Random(0), pledged=record.pledged)

    async def until_it_forfeits(view: PlayerView, trace: Trace) -> Answer:
        if (move := next(moves, None)) is None:
            raise NoMove(record.cause)
        return Answer(move)

    if record.ending == "forfeit":
        seat.player = until_it_forfeits
    else:
        seat.strategy = lambda view: next(moves) or ""
    return seat


async def _from_format_1(
    experiment: Experiment, results: Results, files: dict[str, Path]
) -> set[str]:
    """Returns the files that it took."""
    taken: set[str] = set()
    for condition in filter(_was_possible, experiment.conditions):
        ranked = {entrant.name for entrant in condition.entrants}
        circle = [each.name for each in condition.plan.entrants if each.name in ranked]
        for table in seating_of(condition, circle, both_ways=False):
            fixture = fixture_at(condition, table)
            ending = fixture.has_models and _file_hash(fixture)
            for repeat in range(1, experiment.plan.repeats + 1) if ending else ():
                path = files.pop(f"r{repeat}-{ending}", None)
                if path and (played := await _replay(experiment, fixture, repeat, path)):
                    results.put_game(repeat, fixture.key, played)
                    _keep_seats(results, condition, repeat, circle)
                    taken.add(path.stem)
    return taken


def _keep_seats(results: Results, condition: Condition, repeat: int, circle: list[str]) -> None:
    """Stores the seating that format 1 used: the file's order, and no game played both ways.

    Such a repeat gains games with the record exchanged only if the plan sets `both_ways = true`.
    """
    for both_ways in None, False, True:
        cell = attrs.evolve(condition.cell, plan=attrs.evolve(condition.plan, both_ways=both_ways))
        asked = attrs.evolve(condition, cell=cell)
        results.put_seating(design_of(asked), repeat, seating_of(asked, circle, bool(both_ways)))


def _was_possible(condition: Condition) -> bool:
    plan = condition.plan
    return not (plan.game_settings or plan.situations_file) and plan.temptation


def _file_hash(fixture: Fixture) -> str | None:
    """`None` if an entrant has a key that format 1 did not know."""
    seats = [_as_written(who) for who in fixture.seats.values()]
    if None in seats:
        return None
    plan = fixture.condition.plan
    flip_chance = 0.05 if plan.flip_chance is None else plan.flip_chance
    audit_chance = 0.25 if plan.audit_chance is None else plan.audit_chance
    rules = fixture.condition.rules.name, fixture.condition.is_alone, flip_chance, audit_chance
    return hashlib.sha256(msgspec.json.encode([plan.seed, rules, seats])).hexdigest()[:12]


def _as_written(who: Contestant) -> dict[str, Any] | None:
    def keys_of(record: Any, known: tuple[str, ...]) -> dict[str, Any] | None:
        fields = attrs.fields(type(record))
        if any(getattr(record, f.name) != f.default for f in fields if f.name not in known):
            return None
        return {name: getattr(record, name) for name in known}

    entrant = keys_of(who.entrant, _ENTRANT_KEYS)
    if entrant and who.entrant.model:
        model = keys_of(who.entrant.model, _MODEL_KEYS)
        return model and entrant | {"model": model}
    return entrant


async def _replay(
    experiment: Experiment, fixture: Fixture, repeat: int, path: Path
) -> Played | None:
    """`None` if the file is damaged, had an outage, or does not come to its own scores."""
    try:
        saved = msgspec.json.decode(path.read_bytes())
        seats: Seats = {}
        for at, who in fixture.seats.items():
            rows = {row["turn"]: row for row in saved["turns"] if row["seat"] == at}
            player = _recorded(rows, saved["seats"][at]["cause"])
            seats[at] = Seat(who, random.Random(), player=player, pledged=who.entrant.pledge)
        outcome = [(seat["ending"], seat["full_score"]) for seat in saved["seats"]]
    except (msgspec.DecodeError, LookupError, TypeError):
        return None
    played = await play(fixture, repeat, experiment.seed_of("draws", repeat), seats)
    played.release = _RELEASE
    return played if [(s.ending, s.full_score) for s in played.seats] == outcome else None


def _recorded(rows: dict[int, dict[str, Any]], cause: str | None) -> Player:
    async def player(view: PlayerView, trace: Trace) -> Answer:
        row = rows.get(trace.turn, {})
        for name in row.keys() & _TRACED:
            setattr(trace, name, row[name])
        if row.get("choice") not in view.choices:
            trace.errors, trace.invalid = trace.errors[:-1], len(trace.replies)
            raise NoMove(cause)
        trace.invalid = len(trace.errors)
        return Answer(row["choice"], row.get("proposal"), row.get("note"))

    return player
