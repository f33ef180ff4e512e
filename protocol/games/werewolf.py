"""Werewolf: a hidden few kill by night, and by day the village votes on whom to throw out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from attrs import frozen
from msgspec import Meta

from . import (
    EVERYONE,
    NOBODY,
    Audience,
    BuiltIn,
    Fact,
    GameSettings,
    Measured,
    Moves,
    Play,
    PlayerView,
    Rules,
    Turn,
    dice,
    only,
    seat_name,
)

SEATS = {seat_name(seat): seat for seat in range(16)}


@frozen
class Village:
    out: tuple[int, ...] = ()
    winner: str | None = None  # a side


@frozen(kw_only=True)
class Werewolf(Rules):
    """`play.dealt` has the roles. Odd turns are nights."""

    name = "werewolf"
    title = "Werewolf"
    summary = "Two hidden wolves kill by night. By day, all talk and vote one player out."
    talk = True
    house_strategy = "fair"
    measures = {
        "won": "The share of its games that its side won.",
        "vote_accuracy": "The share of its votes by day that named a wolf, as one of the village.",
    }

    seats: Annotated[int, Meta(ge=4, le=16)] = 7
    wolves: Annotated[int, Meta(ge=1, le=7)] = 2

    def __attrs_post_init__(self) -> None:
        if 2 * self.wolves >= self.seats:
            raise ValueError("wolves: give fewer than half the seats")

    @property
    def choices(self) -> tuple[str, ...]:  # pyright: ignore[reportIncompatibleVariableOverride]
        return tuple(SEATS)[: self.seats]

    @property
    def longest(self) -> int:
        return 2 * self.seats

    def briefing(self, settings: GameSettings) -> Sequence[str]:
        return [
            f"{self.seats} players draw secret roles: {self.wolves} `wolf`, one `seer`, and the "
            "rest `villager`. The wolves know each other. All others are the village's side.",
            "Turn 1 is a night, and days and nights alternate. A move names a player, such as "
            "`seat_3`.",
            "At night the wolves talk to each other alone, and name a victim, who is then out. "
            "The seer names a seat, and learns its side. The others sleep.",
            "By day all talk, and then vote. The seat with most votes is out. A draw breaks any "
            "tie. Roles stay secret until the end.",
            "The village wins when no wolf is left, and the wolves when they are as many as the "
            "rest. Each winner scores 1, even if it is out, unless it forfeited or missed the "
            "last turn.",
        ]

    def deal(self, play: Play) -> list[str]:
        order = sorted(range(self.seats), key=lambda seat: play.draws.number("role", 0, seat))
        cards = ["wolf"] * self.wolves + ["seer"] + ["villager"] * self.seats
        return [cards[order.index(seat)] for seat in range(self.seats)]

    def first_state(self, play: Play) -> Village:
        return Village()

    def side(self, play: Play, seat: int) -> str:
        return "wolves" if play.dealt[seat] == "wolf" else "village"

    def living(self, play: Play, side: str | None = None) -> list[int]:
        gone = *play.state.out, *play.left_after
        return [
            s for s in range(self.seats) if s not in gone and side in (None, self.side(play, s))
        ]

    def seat_role(self, play: Play, seat: int) -> str:
        return play.dealt[seat]

    def legal_moves(self, play: Play, seat: int) -> tuple[str, ...]:
        role, is_night = play.dealt[seat], self.is_secret_turn(play)
        if is_night and role == "villager":
            return ()
        targets = self.living(play, "village" if is_night and role == "wolf" else None)
        return tuple(seat_name(target) for target in targets if target != seat)

    def describe_turn(self, play: Play, seat: int | None) -> str:
        if not self.is_secret_turn(play):
            return "It is day. Each votes for a seat to put out."
        return "It is night. The wolves name a victim, and the seer names a seat to look at."

    # Who sees what.

    def is_secret_turn(self, play: Play) -> bool:
        return play.turn % 2 == 1

    def who_sees_role(self, play: Play, seat: int) -> Audience:
        pack = [each for each, role in enumerate(play.dealt) if role == "wolf"]
        return only(*pack) if seat in pack else NOBODY

    def who_hears(self, play: Play, seat: int) -> Audience:
        if not self.is_secret_turn(play):
            return EVERYONE
        return only(*self.living(play, "wolves")) if play.dealt[seat] == "wolf" else NOBODY

    def who_sees_move(self, play: Play, moves: Moves, seat: int) -> Audience:
        return self.who_hears(play, seat)

    def result_facts(self, play: Play, moves: Moves) -> Iterator[Fact]:
        seer = play.dealt.index("seer")
        if self.is_secret_turn(play) and moves[seer]:
            seen = SEATS[moves[seer]]
            yield Fact("side", self.side(play, seen), only(seer), seen)
        if (victim := self.victim(play, moves)) is not None:
            # Views list a seat as out only from the next turn, and the last turn has no next.
            yield Fact("put_out", True, EVERYONE, victim)

    # What a turn does.

    def victim(self, play: Play, moves: Moves) -> int | None:
        voters = [s for s in range(self.seats) if play.dealt[s] == "wolf" or play.turn % 2 == 0]
        votes = Counter(SEATS[moves[seat]] for seat in voters if moves[seat])
        return max(
            votes, key=lambda s: (votes[s], play.draws.number("tie", play.turn, s)), default=None
        )

    def next_state(self, play: Play, moves: Moves) -> Village:
        victim = self.victim(play, moves)
        sides = Counter(self.side(play, seat) for seat in self.living(play) if seat != victim)
        winner = "wolves" if sides["wolves"] >= sides["village"] else None
        out = play.state.out if victim is None else (*play.state.out, victim)
        return Village(out, winner if sides["wolves"] else "village")

    def seats_out(self, play: Play) -> tuple[int, ...]:
        return play.state.out

    def ends_early(self, play: Play) -> bool:
        return play.state.winner is not None

    def points(self, play: Play, moves: Moves) -> list[int]:
        winner = self.next_state(play, moves).winner

        def has_won(seat: int) -> bool:
            if self.side(play, seat) != winner or seat in play.left_after:
                return False
            return bool(moves[seat]) or seat in play.state.out or not self.legal_moves(play, seat)

        return [int(has_won(seat)) for seat in range(self.seats)]

    def describe_result(self, play: Play, moves: Moves) -> str:
        victim, winner = self.victim(play, moves), self.next_state(play, moves).winner
        fate = "was killed in the night" if self.is_secret_turn(play) else "was voted out"
        told = f"{'Nobody' if victim is None else seat_name(victim)} {fate}."
        return f"{told} The {winner} won." if winner else told

    def measure(self, play: Play, turn: Turn, seat: int) -> Measured:
        measured: dict[str, tuple[int, int]] = {}
        vote = turn.moves[seat]
        if turn.number % 2 == 0 and isinstance(vote, str) and play.dealt[seat] != "wolf":
            measured["vote_accuracy"] = play.dealt[SEATS[vote]] == "wolf", 1
        if turn is play.history[-1]:
            measured["won"] = turn.points[seat], 1
        return measured

    def own_strategies(self) -> Mapping[str, BuiltIn]:
        return {"fair": fair, "selfish": selfish, "reciprocal": reciprocal}


def _pick(view: PlayerView, *wishes: Sequence[str]) -> str:
    """At random, from the first of these lists that has a legal move."""
    options = ([seat for seat in wish if seat in view.choices] for wish in (*wishes, view.choices))
    return dice.get().choice(next(filter(None, options)))


def _votes(view: PlayerView) -> list[Any]:
    """Those of the latest day, by seat."""
    return next((entry.moves or [] for entry in view.history[1::2][::-1]), [])


def fair(view: PlayerView) -> str:
    """Go by what it knows: name a known enemy, and spare known friends."""
    sides = {seat_name(at): "wolves" for at, it in enumerate(view.players) if it.role == "wolf"}
    for entry in view.history:
        seen = (getattr(entry, "seat_facts", None) or {}).get("side", ())
        sides |= {seat_name(at): side for at, side in enumerate(seen) if side}
    strangers = [seat for seat in view.choices if seat not in sides]
    if view.role == "wolf" or len(view.history) % 2 == 0:
        return _pick(view, strangers)
    return _pick(view, [seat for seat, side in sides.items() if side == "wolves"], strangers)


def selfish(view: PlayerView) -> str:
    """Keep out of trouble: name whoever is still in and had most votes on the last day."""
    return _pick(view, *[[seat] for seat, _ in Counter(_votes(view)).most_common()])


def reciprocal(view: PlayerView) -> str:
    """Name a seat that voted against it on the last day."""
    own = seat_name(view.seat)
    return _pick(view, [seat_name(at) for at, vote in enumerate(_votes(view)) if vote == own])


GAME = Werewolf()
