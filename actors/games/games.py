"""All games: starting them, and finding them live or stored."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from weakref import WeakValueDictionary

import msgspec

from ...protocol import wire
from ...protocol.engine.audiences import mark_winner
from ...protocol.engine.draws import hash_seed
from ...protocol.engine.game import Game, new_game
from ...protocol.engine.missing import MissingRules
from ...protocol.engine.rules import Rules
from ...protocol.engine.setup import Seat
from ...protocol.errors import Refusal
from ...protocol.games.catalogue import Catalogue
from ...protocol.settings import GameSettings
from ...protocol.times import DAY, format_time
from ...protocol.views import GameName, Heading, Kind
from ...store.reads import Reads
from ...store.rows import GameRow, SeatRow, TournamentRow
from ..base.actor import Spawn
from ..base.faults import FAULTS
from ..base.profiles import Profile, Profiles
from ..base.searches import Search, finish
from ..base.signals import Signal
from .cache import GameCache
from .game import GameActor, GameContext, GameEnded
from .replays import Replays

RETENTION_SECONDS = 90 * DAY
read_heading = msgspec.json.Decoder(Heading).decode


def number_in(game_id: str) -> int:
    """A game's id is its number, a dash, and the start of its seed's hash. No game is number 0."""
    number = game_id.partition("-")[0]
    return int(number) if number.isascii() and number.isdigit() and len(number) < 18 else 0


def no_such_game() -> Refusal:
    return Refusal("not_found", "There is no such game. Check the id; games are kept for 90 days.")


class Games:
    def __init__(
        self,
        context: GameContext,
        reads: Reads,
        profiles: Profiles,
        spawn: Spawn,
        *,
        catalogue: Catalogue,
        new_seed: Callable[[GameName, str | None], bytes],
        last_number: int,
    ) -> None:
        self._context = context
        self._clock = context.clock
        self._writes = context.writes
        self._reads = reads
        self._profiles = profiles
        self._spawn = spawn
        self.catalogue = catalogue
        self._new_seed = new_seed
        self.last_number = last_number
        self.live: dict[str, GameActor] = {}
        self._live_by_number: dict[int, GameActor] = {}
        self._live_by_profile: dict[Profile, tuple[GameActor, ...]] = {}
        # Ended games that are not yet on disk; then the latest that are.
        self._unsaved: dict[int, GameEnded] = {}
        self._recent = GameCache()
        self._loading: WeakValueDictionary[int, Search[object]] = WeakValueDictionary()
        self._replays = Replays(reads, catalogue, context.from_record)
        self.started: Signal[GameActor] = Signal()
        self.players_told = context.players_told
        self.ending = context.ending
        self.ended = context.ended
        self.ended.connect(self._retire)

    def resume(self, admit: Callable[[GameActor], None], earlier: Mapping[int, Game]) -> None:
        """Replay the games that were live when the arena last stopped. Void any that fails."""
        for name in self.catalogue.keys() - self._reads.game_names():
            self._writes.game_name(name)
        for row in self._reads.live_games():
            game, fault = self._replays.live(row, earlier.get(row.number))
            admit(actor := self._go_live(self._actor(row, self._reads.seats(row.number), game)))
            if fault:
                actor.fail(fault, game.seq)

    def hand_over(self) -> dict[int, Game]:
        """Once the arena has halted: its live games by number, for the next one to `resume`."""
        live = self._live_by_number.items()
        return {number: actor.game for number, actor in live if not actor.is_done}

    def start(
        self,
        rules: Rules,
        kind: Kind,
        agents: Sequence[tuple[Profile, Seat]],
        settings: GameSettings,
        *,
        tournament: TournamentRow | None = None,
        table_code: str | None = None,
        flagged: bool = False,
        opponent: str | None = None,
    ) -> GameActor:
        """House players take the seats that the agents leave empty."""
        number, seed = self.last_number + 1, self._new_seed(rules.name, table_code)
        started_at, opened_at = self._clock.utc(), self._clock.now()
        deal = partial(
            new_game,
            seed=seed,
            agents=[seat for _, seat in agents],
            settings=settings,
            game_id=f"{number}-{hash_seed(seed)[:8]}",
            kind=kind,
            tournament_id=tournament and tournament.id,
            started_at=format_time(started_at),
            opened_at=opened_at,
            stamp=self.catalogue.stamp_for(rules),
        )
        try:
            game, fault = deal(rules, opponent=opponent), None
        # The players still get a game, so that their status can say that it was voided.
        except FAULTS as error:
            game, fault = deal(MissingRules(rules.name, rules.seats)), error
        self.last_number = number
        row = GameRow(
            number=number,
            game=rules.name,
            kind=kind,
            tournament=tournament and tournament.number,
            table_code=table_code,
            state="playing",
            started_at=started_at,
            ended_at=None,
            flagged=flagged,
            opened_at=opened_at,
            seed=seed,
            setup=wire.encode(game.setup).decode(),
        )
        places = sorted(range(rules.seats), key=game.setup.arrival_of)
        seats = [
            SeatRow(number, place, profile.id, seat.name, seat.model)
            for place, (profile, seat) in zip(places, agents, strict=False)
        ]
        seats.sort(key=lambda row: row.seat)
        for stored in (row, *seats):
            self._writes.add(stored)
        actor = self._go_live(self._actor(row, seats, game))
        self.started.emit(actor)
        if fault:
            actor.fail(fault, game.seq)
        else:
            actor.begin()
        return actor

    def _actor(self, row: GameRow, seats: list[SeatRow], game: Game) -> GameActor:
        profiles = [self._profiles.by_id[seat.profile] for seat in seats]
        return GameActor(self._context, row, seats, profiles, game)

    def _go_live(self, actor: GameActor) -> GameActor:
        self.live[actor.id] = self._live_by_number[actor.row.number] = actor
        for profile in actor.profiles:
            self._live_by_profile[profile] = (*self.of(profile), actor)
        self._spawn(actor)
        return actor

    def _retire(self, ended: GameEnded) -> None:
        actor, number = ended.actor, ended.actor.row.number
        if not ended.is_amendment:
            del self.live[actor.id], self._live_by_number[number]
            for profile in actor.profiles:
                games = self._live_by_profile.pop(profile)
                if len(games) > 1:
                    self._live_by_profile[profile] = tuple(g for g in games if g is not actor)
                self._profiles.note_last_game(profile, actor.family, number)
        self._unsaved[number] = ended

        def saved() -> None:
            self._context.feed.forget_game(actor.id)
            if self._unsaved[number] is ended:
                del self._unsaved[number]
                self._recent.add(actor)

        self._context.journal.then(saved)

    def purge(self, number: int) -> None:
        self._recent.discard(number)
        self._writes.purge_game(number)

    # Finding games.

    def named(self, game: GameName) -> GameName:
        """The name of a game that is offered or was once, for a filter. Raises `Refusal`."""
        return game if game in self._reads.game_names() else self.catalogue.offered(game).name

    def of(self, profile: Profile) -> tuple[GameActor, ...]:
        """The profile's games that are still running, even if it has left its seat."""
        return self._live_by_profile.get(profile, ())

    def find(self, game_id: str) -> GameActor:
        actor = self.live.get(game_id) or self.find_ended(number_in(game_id))
        if actor is None or actor.id != game_id:
            raise no_such_game()
        return actor

    def find_ended(self, number: int) -> GameActor | None:
        """Unless `load` has run, this may replay the whole game in one go."""
        if (actor := self._in_memory(number) or finish(self._load(number))) is None:
            return None
        assert actor.row.ended_at is not None
        is_kept = actor.row.ended_at > self._clock.surely_older_than(RETENTION_SECONDS)
        return actor if is_kept else None

    def load(self, number: int | None) -> Search[None]:
        """Bring a game into memory a slice at a time, if it has ended. Callers share the work."""
        if not number or number in self._live_by_number or self._in_memory(number):
            return
        # With `yield from`, a caller that left would close the search for all the others.
        for _ in self._loading.setdefault(number, self._load(number)):
            yield

    def _load(self, number: int) -> Search[GameActor | None]:
        row = self._reads.game(number)
        if row is None or row.ended_at is None:
            return None
        seats = self._reads.seats(number)
        game = yield from self._replays.ended(row)
        if self._reads.game(number) != row:  # it was voided or purged between two slices
            return (yield from self._load(number))
        self._recent.add(actor := self._actor(row, seats, game))
        return actor

    def matches_of(self, tournament: int, profile: Profile, name: str) -> list[GameActor]:
        """The profile's ended matches in a tournament, those not yet on disk included."""
        numbers = {*self._reads.matches_of(tournament, name), *self._unsaved}
        return [
            match
            for match in map(self.find_ended, numbers)
            if match and match.row.tournament == tournament and profile in match.profiles
        ]

    def heading(self, number: int) -> Heading | None:
        """A game's heading. An ended game's is stored, so a list needs no record and no replay."""
        if actor := self._live_by_number.get(number):
            return actor.heading()
        if ended := self._unsaved.get(number):
            return ended.actor.heading()
        if (stored := self._reads.heading(number)) is None:
            return None
        heading = read_heading(stored)
        for player in heading.players:
            if not player.house:
                player.name, player.model = self._profiles.shown(player.name, player.model)
        if heading.game in self.catalogue and self.catalogue[heading.game].ranking.has_winner:
            mark_winner(heading)
        return heading

    def _in_memory(self, number: int) -> GameActor | None:
        return self._unsaved[number].actor if number in self._unsaved else self._recent.get(number)
