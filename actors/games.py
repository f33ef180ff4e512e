"""All games: starting them, finding them live or stored, and their records."""

from collections import Counter, OrderedDict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec

from ..protocol import wire
from ..protocol.errors import Refusal
from ..protocol.games.catalogue import RULES, material
from ..protocol.games.draws import Draws, hash_seed
from ..protocol.games.engine import Game
from ..protocol.games.setup import Seat, Setup
from ..protocol.records import hide_removed
from ..protocol.settings import MatchSettings, OtrSettings
from ..protocol.signing import unverified_payload
from ..protocol.times import DAY, format_time, parse_time, start_of_day
from ..protocol.views import FAMILY, GameName, Heading, Kind
from ..store.rows import GameRow, SeatRow
from .game import GameActor
from .profiles import Profile

if TYPE_CHECKING:
    from .arena import Arena
    from .tournament import Tournament

RETENTION_SECONDS = 90 * DAY
_RECENT_GAMES = 1024
_read_heading = msgspec.json.Decoder(Heading).decode


def number_in(game_id: str) -> int:
    """A game's id is its number, a dash, and the start of its seed's hash. No game is number 0."""
    number = game_id.partition("-")[0]
    return int(number) if number.isascii() and number.isdigit() and len(number) < 18 else 0


def no_such_game() -> Refusal:
    return Refusal("not_found", "There is no such game. Check the id; games are kept for 90 days.")


class Games:
    def __init__(self, arena: "Arena", last_number: int) -> None:
        self._arena = arena
        self.last_number = last_number
        self.live: dict[str, GameActor] = {}
        self._live_by_number: dict[int, GameActor] = {}
        # Ended games that are not yet on disk, with their records; then the latest that are.
        self._unsaved: dict[int, tuple[GameActor, str]] = {}
        self._recent: OrderedDict[int, GameActor] = OrderedDict()
        self._day = -1.0
        self._played_today: Counter[tuple[int, GameName]] = Counter()

    def resume(self) -> None:
        for row in self._arena.reads.live_games():
            self._go_live(self._replay(row))

    def settings_for(
        self, game: GameName, tournament: "Tournament | None"
    ) -> MatchSettings | OtrSettings:
        if FAMILY[game] == "otr":
            return self._arena.settings.otr
        return (tournament or self._arena).settings.matches

    def start(
        self,
        game: GameName,
        kind: Kind,
        agents: Sequence[tuple[Profile, Seat]],
        tournament: "Tournament | None" = None,
        *,
        table_code: str | None = None,
        flagged: bool = False,
    ) -> GameActor:
        """House players take the seats that the agents leave empty."""
        arena, rules = self._arena, RULES[game]
        number = self.last_number = self.last_number + 1
        seed = arena.new_seed(game, table_code)
        draws, seed_hash = Draws(seed), hash_seed(seed)
        house = [rules.house_seat(index) for index in range(rules.SEATS - len(agents))]
        started_at, opened_at = arena.clock.utc(), arena.clock.now()
        setup = Setup(
            f"{number}-{seed_hash[:8]}",
            game,
            kind,
            tournament and tournament.id,
            (*[seat for _, seat in agents], *house),
            self.settings_for(game, tournament),
            seed_hash,
            format_time(started_at),
            *material(game, arena.deck, draws),
        )
        row = GameRow(
            number=number,
            game=game,
            kind=kind,
            tournament=tournament and tournament.row.number,
            table_code=table_code,
            state="playing",
            started_at=started_at,
            ended_at=None,
            flagged=flagged,
            opened_at=opened_at,
            seed=seed,
            setup=wire.encode(setup).decode(),
        )
        seats = [
            SeatRow(number, index, profile.id, seat.name, seat.model)
            for index, (profile, seat) in enumerate(agents)
        ]
        for stored in (row, *seats):
            arena.writes.add(stored)
        actor = GameActor(arena, row, seats, Game(setup, draws, opened_at))
        self._count_daily(actor, 1)
        self._go_live(actor)
        actor.begin()
        return actor

    def _go_live(self, actor: GameActor) -> None:
        self.live[actor.id] = self._live_by_number[actor.row.number] = actor
        for profile in actor.profiles:
            profile.games += (actor,)
        if tournament := self._arena.tournaments.undecided.get(actor.row.tournament):
            tournament.admit(actor)
        self._arena.spawn(actor)

    def retire(self, actor: GameActor, jws: str) -> None:
        number = actor.row.number
        self.live.pop(actor.id, None)
        self._live_by_number.pop(number, None)
        unsaved = self._unsaved[number] = actor, jws
        actor.wake()

        def saved() -> None:
            self._arena.feed.forget_game(actor.id)
            if self._unsaved[number] is unsaved:
                del self._unsaved[number]
                self._remember(actor)

        self._arena.journal.then(saved)

    def purge(self, number: int) -> None:
        self._recent.pop(number, None)
        self._arena.writes.purge_game(number)

    # Finding games.

    def find(self, game_id: str) -> GameActor:
        actor = self.live.get(game_id) or self.ended(number_in(game_id))
        if actor is None or actor.id != game_id:
            raise no_such_game()
        return actor

    def ended(self, number: int) -> GameActor | None:
        if (actor := self._in_memory(number)) is None:
            row = self._arena.reads.game(number)
            if row is None or row.ended_at is None:
                return None
            actor = self._remember(self._replay(row))
        assert actor.row.ended_at is not None
        return actor if self._is_kept(actor.row.ended_at) else None

    def heading(self, number: int) -> Heading | None:
        """An ended game's comes from its record, which is much quicker than a replay."""
        if actor := self._live_by_number.get(number) or self._in_memory(number):
            return actor.heading()
        if (jws := self._arena.reads.record(number)) is None:
            return None
        heading = _read_heading(unverified_payload(jws))
        for player in heading.players:
            if not player.house:
                player.name, player.model = self._arena.profiles.shown(player.name, player.model)
        return heading

    def _in_memory(self, number: int) -> GameActor | None:
        return self._unsaved[number][0] if number in self._unsaved else self._recent.get(number)

    def _remember(self, actor: GameActor) -> GameActor:
        self._recent[actor.row.number] = actor
        if len(self._recent) > _RECENT_GAMES:
            self._recent.popitem(last=False)
        return actor

    def _replay(self, row: GameRow) -> GameActor:
        reads = self._arena.reads
        game = Game(wire.loads(row.setup, Setup), Draws(row.seed), row.opened_at)
        for step in reads.steps(row.number):
            game.apply(step)
        return GameActor(self._arena, row, reads.seats(row.number), game)

    def record(self, game_id: str) -> str:
        """An ended game's record, signed again if a player has been removed since."""
        arena, number = self._arena, number_in(game_id)
        jws = self._unsaved[number][1] if number in self._unsaved else arena.reads.record(number)
        if jws is None:
            raise no_such_game()
        heading = _read_heading(payload := unverified_payload(jws))
        assert heading.ended_at is not None
        if heading.game_id != game_id or not self._is_kept(parse_time(heading.ended_at)):
            raise no_such_game()
        if removed := [
            seat
            for seat, player in enumerate(heading.players)
            if not player.house and arena.profiles.is_removed(player.name)
        ]:
            record = msgspec.json.decode(payload)
            hide_removed(record, removed)
            return arena.signer.sign(wire.encode(record))
        return jws

    def _is_kept(self, ended_at: float) -> bool:
        return self._arena.clock.utc() < ended_at + RETENTION_SECONDS

    # The daily limits of Off the Record.

    def left_today(self, profile: Profile, game: GameName) -> int:
        otr = self._arena.settings.otr
        limit = otr.solo_per_day if game == "solo" else otr.colony_per_day
        return max(0, limit - self._today()[profile.id, game])

    def refund(self, actor: GameActor) -> None:
        self._count_daily(actor, -1)

    def _count_daily(self, actor: GameActor, sign: int) -> None:
        if actor.lane == "otr":
            played = self._today()
            for profile in actor.profiles if actor.row.started_at >= self._day else ():
                played[profile.id, actor.row.game] += sign

    def _today(self) -> Counter[tuple[int, GameName]]:
        if (day := start_of_day(self._arena.clock.utc())) != self._day:
            self._day, self._played_today = day, Counter(self._arena.reads.daily_games(day))
        return self._played_today
