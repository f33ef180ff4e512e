"""Takes over the model games in a results folder of format 1, so that none is paid for again.

That format has a JSON file for each game, under `played/`, named by a hash of the plan. A game is
played over with the answers in its file. The files stay as they are.
"""

import hashlib
import random
from pathlib import Path
from typing import Any

import attrs
import msgspec

from ....protocol.engine.strategy import Answer
from ....protocol.views import PlayerView
from ...players.player import NoMove, Player, Trace
from ..database import Results
from ..planning.conditions import Condition, Contestant, Experiment
from ..planning.schedule import Fixture, design_of, fixtures_at, tables_of
from ..played import Played
from .referee import play
from .seats import Seat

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


async def adopt(experiment: Experiment, results: Results, folder: Path) -> int:
    """Returns how many games it took over. Each file is taken once, so that an edit replays it."""
    files = {path.stem: path for path in (folder / "played").glob("r*.json")}
    for name in results.adopted_files():
        files.pop(name, None)
    count = 0
    for condition in filter(_was_possible, experiment.conditions if files else ()):
        by_name = {entrant.name: entrant for entrant in condition.entrants}
        circle = [by_name[each.name] for each in condition.plan.entrants if each.name in by_name]
        for fixture in fixtures_at(condition, tables_of(condition, circle), both_ways=False):
            ending = fixture.has_models and _file_hash(fixture)
            for repeat in range(1, experiment.plan.repeats + 1) if ending else ():
                path = files.get(f"r{repeat}-{ending}")
                if path and (played := await _replay(experiment, fixture, repeat, path)):
                    results.put_game(repeat, fixture.key, played)
                    names = [entrant.name for entrant in circle]
                    results.put_adopted(path.stem, repeat, design_of(condition), names)
                    del files[path.stem]
                    count += 1
    results.commit()
    return count


def _was_possible(condition: Condition) -> bool:
    plan = condition.plan
    return not (plan.game_settings or plan.situations_file) and plan.temptation


def _file_hash(fixture: Fixture) -> str | None:
    """`None` if an entrant has a key that format 1 did not know."""
    seats = [_as_written(who) for who in fixture.seats]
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
        seats: list[Seat] = []
        for at, who in enumerate(fixture.seats):
            rows = {row["turn"]: row for row in saved["turns"] if row["seat"] == at}
            player = _recorded(rows, saved["seats"][at]["cause"])
            seats.append(Seat(who, random.Random(), player=player, pledged=who.entrant.pledge))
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
