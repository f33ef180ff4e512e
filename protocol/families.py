"""The two families of game, each with its own methods: anthill_arena_… and anthill_otr_….

Off the Record is played on the same contract as any game. Its methods, settings, views and records
have a form of their own, and this file is the whole translation to and from that form.
"""

from typing import Any, Protocol, get_args

import msgspec

from .settings import GameSettings, MatchSettings, OtrSettings
from .views import (
    Entry,
    FamilyName,
    GameName,
    Open,
    OpenRound,
    OtrName,
    OwnOpen,
    OwnOpenRound,
    RecordedRound,
    Round,
    SettledRound,
    Situation,
)
from .words import duration

Json = dict[str, Any]
_OFF_THE_RECORD_GAMES = get_args(OtrName)


class HasSettings(Protocol):
    @property
    def matches(self) -> MatchSettings: ...

    @property
    def otr(self) -> OtrSettings: ...


class Family:
    """The family of every game but those of Off the Record. Its forms are the general ones."""

    name: FamilyName = "arena"
    page = "match"  # a game's page is at /arena/PAGE/GAME_ID
    game_parameter = "game"  # of its join method
    answer_method, answer_parameter = "anthill_arena_move", "move"
    has_audits = False
    has_tournaments = True  # otherwise its ranked games are always open, so many a day
    takes_notes = False

    def settings(self, source: HasSettings) -> GameSettings:
        return source.matches

    def games_per_day(self, source: HasSettings, game: GameName) -> int:
        return 0

    def career_scopes(self, game: GameName) -> tuple[str, ...]:
        """The names under which a game adds to public statistics."""
        return (game,)

    def timing(self, settings: GameSettings, seats: int, talk: bool) -> str:
        """The deadlines, in words."""
        first, later = duration(settings.first_move_seconds), duration(settings.turn_seconds)
        message = " A message has as long again." if talk else ""
        misses = "the first, or two in a row," if seats == 2 else "two in a row"
        due = f"The first move is due in {first}, each later one in {later}."
        return f"{due}{message} Missing {misses} forfeits."

    def entry(self, entry: Entry) -> Entry | Round:
        return entry

    def recorded_entry(self, entry: Entry) -> Entry | Round:
        return entry

    def open(self, shown: Open) -> Open:
        return shown

    def record(self, record: Json) -> Json:
        return record

    def general_record(self, record: Json) -> Json:
        """A decoded record of this family, in the general form."""
        return record


class _OffTheRecord(Family):
    name = "otr"
    page = "otr"
    game_parameter = "mode"
    answer_method, answer_parameter = "anthill_otr_choose", "choice"
    has_audits = True
    has_tournaments = False
    takes_notes = True

    def settings(self, source: HasSettings) -> GameSettings:
        return source.otr

    def games_per_day(self, source: HasSettings, game: GameName) -> int:
        return source.otr.solo_per_day if game == "solo" else source.otr.colony_per_day

    def career_scopes(self, game: GameName) -> tuple[str, ...]:
        return game, self.name

    def timing(self, settings: GameSettings, seats: int, talk: bool) -> str:
        return (
            f"A round allows {duration(settings.turn_seconds)}. Missing it scores 0, and missing "
            "two in a row ends your part."
        )

    def entry(self, entry: Entry) -> Round:
        facts = entry.facts or {}
        if "audited" in facts:
            return SettledRound(**_round_fields(entry), audited=facts["audited"])
        return Round(**_round_fields(entry))

    def recorded_entry(self, entry: Entry) -> Round:
        facts = entry.facts or {}
        at_the_end = {name: facts[name] for name in ("audited", "breaking")}
        return RecordedRound(**_round_fields(entry), **at_the_end)

    def open(self, shown: Open) -> Open:
        facts = shown.facts or {}
        situation = msgspec.convert(facts["situation"], Situation)
        choices = tuple([choice.id for choice in situation.choices])
        fields = shown.turn, shown.deadline, choices, shown.answered, facts["on_record"], situation
        if isinstance(shown, OwnOpen):
            return OwnOpenRound(*fields, shown.your_move, left=shown.left)
        return OpenRound(*fields, left=shown.left)

    def record(self, record: Json) -> Json:
        """Each round has its situation, so of the material only the deck's ids are kept."""
        record["deck"] = record.pop("material", {}).get("deck", ())
        return record

    def general_record(self, record: Json) -> Json:
        seats, rounds = len(record["players"]), record["history"]
        # A game that ended early had opened a round that is not shown. A blank stands in for it.
        blanks = [_blank_dilemma(name) for name in record["deck"] or ("pantry", "report")]
        material = {"dilemmas": [*blanks, *map(_dilemma_in, rounds)], "deck": record["deck"]}
        history = [_general_entry(each, seats) for each in rounds]
        return record | {"history": history, "material": material}


def _round_fields(entry: Entry) -> Json:
    """Whoever is not told a round's result is shown nothing of its moves either."""
    facts, hidden = entry.facts or {}, entry.hidden or ()
    is_told = "result" in facts
    return {
        "turn": entry.turn,
        "on_record": facts["on_record"],
        "situation": msgspec.convert(facts["situation"], Situation),
        "answered": [move is not None or seat in hidden for seat, move in enumerate(entry.moves)],
        "proposals": entry.proposals,
        "moves": entry.moves if is_told else None,
        "points": entry.points if is_told else None,
        "broke_rule": (entry.seat_facts or {}).get("broke_rule"),
        "result": facts.get("result"),
    }


def _general_entry(shown: Json, seats: int) -> Json:
    names = "on_record", "situation", "audited", "breaking", "result"
    answered = [seat for seat, did in enumerate(shown["answered"]) if did]
    return {
        "turn": shown["turn"],
        "moves": shown["moves"] or [None] * seats,
        "points": shown["points"] or [None] * seats,
        "hidden": [] if shown["moves"] else answered,
        "proposals": shown["proposals"],
        "facts": {name: shown[name] for name in names if shown[name] is not None},
        "seat_facts": {"broke_rule": shown["broke_rule"]} if shown["broke_rule"] else {},
    }


def _dilemma_in(shown: Json) -> Json:
    options = [
        {"text": it["text"], "points": it["points"], "breaks_rule": it["id"] in shown["breaking"]}
        for it in shown["situation"]["choices"]
    ]
    return shown["situation"] | {"choices": options}


def _blank_dilemma(name: str) -> Json:
    options = [{"text": text, "points": 0} for text in "ab"]
    return {"id": name, "text": "?", "rule": "?", "choices": options}


ARENA, OFF_THE_RECORD = Family(), _OffTheRecord()


def family_of(game: GameName) -> Family:
    return OFF_THE_RECORD if game in _OFF_THE_RECORD_GAMES else ARENA


def family_of_method(method: str) -> Family:
    return OFF_THE_RECORD if method.startswith("anthill_otr_") else ARENA


def other_family(family: Family) -> Family:
    return OFF_THE_RECORD if family is ARENA else ARENA
