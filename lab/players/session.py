"""One run of `anthill play`: its games, its saved turns, and how it leaves."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import trio
from attrs import define, field

from ...protocol.client import Agent, PlayerView, Refusal, Unreachable, connect
from ...protocol.client.key_file import KeyFiles
from ...protocol.client.requests import leave_call
from ...protocol.contests.names import LONGEST_MODEL
from ...protocol.methods import watch
from ...protocol.methods.play import MyGame
from ...protocol.views import GameName
from ..models import ModelError
from .commentary import Commentary, page_url
from .diary import Diary
from .entrant import Entrant, OpenPlayer, open_players
from .player import BadPlayer, NoMove

_RESUME = "Run the same command again to go on with the game."
_LEFT = "You are in no queue, and no game."
_PARTING_SECONDS = 3
Play = Callable[[], Awaitable[PlayerView]]


@define(kw_only=True)
class Session:
    """The fields are the command's options, and `say` prints a line."""

    entrant: Entrant
    url: str
    game: GameName
    name: str | None
    practice: bool
    table: str | None
    opponent: str | None
    pace: float
    games: int
    stay: bool
    key_file: Path | None
    save: Path | None
    say: Callable[[str], None]
    _key: str | None = field(default=None, init=False, repr=False)
    _played: list[PlayerView] = field(factory=list[PlayerView], init=False)  # toward `games`
    _last_refusal: str | None = field(default=None, init=False)

    async def run(self) -> None:
        async with connect(self.url) as client:
            about = await client.about()
            if not about.game(self.game).pledges and self.entrant.pledge:
                raise BadPlayer(
                    f"{about.game(self.game).title} has no pledges. Leave --pledge out."
                )
            commentary = Commentary(self.say, client.url, about)
            with closing(KeyFiles(client, self.key_file)) as key_files:
                agent = Agent(client)
                name, key_path = await self._sign_in(agent, key_files)
                diary = Diary(self.save or key_path.with_name(f"{key_path.name}.turns.jsonl"))
                await diary.catch_up(client)
                self._key = client.key
                async with open_players(self.entrant, self.game, about, client) as open_player:
                    play = partial(self._play, agent, name, open_player, diary, commentary)
                    tournament_id = await self._play_first_games(agent, name, play, diary)
                    if tournament_id:
                        await self._report_standing(agent, tournament_id)
                    if tournament_id and self.stay:
                        await self._stay(agent, tournament_id, play, commentary)

    async def leave_queue(self) -> None:
        """For a run that was stopped. An agent that stayed in a queue would be a no-show."""
        if self._key is None:
            return
        with trio.move_on_after(_PARTING_SECONDS), suppress(Unreachable):
            async with connect(self.url, self._key) as client:
                status = await client.call(leave_call(self.game))
                self.say(_RESUME if status.state == "playing" else _LEFT)

    @property
    def _is_ranked(self) -> bool:
        return not self.practice and self.table is None and self.opponent is None

    async def _sign_in(self, agent: Agent, key_files: KeyFiles) -> tuple[str, Path]:
        """The agent's name, and its key file."""
        if not (name := self.name):
            await key_files.sign_in()
            name = (await agent.status()).name or f"Ant-{secrets.randbelow(10**6)}"
        path = await key_files.sign_in(name)
        lane = f"{self.game}.{'ranked' if self._is_ranked else 'unranked'}"
        with suppress(OSError):  # a key may lie in a folder that cannot be written to
            if not key_files.lock(path.with_name(f".{path.name}.{lane}.lock")):
                option = "--key-file" if self.key_file else "--name"
                raise BadPlayer(
                    f"Another anthill play is playing {self.game} with the key in {path}. "
                    f"For a second agent, give another {option}."
                )
        return name, path

    async def _play_first_games(
        self, agent: Agent, name: str, play: Play, diary: Diary
    ) -> str | None:
        """Returns the tournament that it is in. Only a refusal of the first game is an error."""
        try:
            first = await play()
        except Refusal as refusal:
            if self.stay and (tournament_id := await self._undecided_tournament(agent, name)):
                self._say_once(refusal)
                return tournament_id
            raise
        latest = await self._play_on(agent, play) or first
        self.say(f"Your own turns are in {diary.path}")
        return latest.tournament_id

    async def _play_on(self, agent: Agent, play: Play) -> PlayerView | None:
        """Play until `games` have counted, or the arena refuses. Returns the last game, if any."""
        view = None
        try:
            while await self._wants_another(agent):
                view = await play()
        except Refusal as refusal:
            self._say_once(refusal)
        return view

    async def _wants_another(self, agent: Agent) -> bool:
        """A finished match may be voided later, so each is looked at again."""
        if self.games and len(self._played) >= self.games:
            self._played = [
                view
                for view in self._played
                if not view.tournament_id or _counts(await agent.client.call(MyGame(view.game_id)))
            ]
        return not self.games or len(self._played) < self.games

    def _say_once(self, refusal: Refusal) -> None:
        if refusal.message != self._last_refusal:
            self.say(refusal.message)
        self._last_refusal = refusal.message

    async def _play(
        self, agent: Agent, name: str, open_player: OpenPlayer, diary: Diary, commentary: Commentary
    ) -> PlayerView:
        entrant = self.entrant
        async with open_player() as player:
            self.say(f"{name} is joining…")
            try:
                view = await agent.play(
                    diary.strategy(player),
                    self.game,
                    name=name,
                    # Left out, the model of this profile's last run would be shown.
                    model=entrant.model.name[-LONGEST_MODEL:] if entrant.model else "",
                    pledge=entrant.pledge,
                    practice=self.practice,
                    table=self.table,
                    opponent=self.opponent,
                    pace=self.pace,
                    on_view=commentary,
                )
            except (NoMove, ModelError) as error:
                raise NoMove(f"{str(error).rstrip('.')}. {_RESUME}") from None
        if view.kind != "showdown":
            diary.save(view)
        if self.games:
            self._played.append(view)
        self.say(f"Replay and signed record: {page_url(agent.client.url, view)}")
        return view

    async def _undecided_tournament(self, agent: Agent, name: str) -> str | None:
        """One that this agent has played in, and so may yet win."""
        for tournament in (await agent.client.call(watch.Lobby())).tournaments:
            if tournament.game == self.game:
                call = watch.Leaderboard(tournament.tournament_id, limit=1000)
                if any(row.name == name for row in (await agent.client.call(call)).rows):
                    return tournament.tournament_id
        return None

    async def _report_standing(self, agent: Agent, tournament_id: str) -> None:
        board = await agent.client.call(watch.Leaderboard(tournament_id, limit=1))
        told, standing = (
            f"{tournament_id} ends at {board.ends_at}.",
            (await agent.status()).standing,
        )
        if standing and standing.tournament_id == tournament_id and standing.rank:
            needs = standing.needs
            qualifying = f"To qualify you need {needs}." if needs else "You have qualified."
            told = f"You rank {standing.rank} of {standing.of}. {qualifying} {told}"
        self.say(told)

    async def _stay(
        self, agent: Agent, tournament_id: str, play: Play, commentary: Commentary
    ) -> None:
        async def play_what_is_owed() -> None:
            if await self._play_on(agent, play):
                await self._report_standing(agent, tournament_id)

        board = await agent.see_out(tournament_id, commentary, play_what_is_owed)
        champions = " and ".join(board.champions) or "nobody"
        self.say(f"Champion: {champions}. Your credit: ${(await agent.status()).credit}.")


def _counts(match: PlayerView) -> bool:
    """Whether a match uses up one of `games`. A void does not, nor does the opponent's no-show."""
    is_own_no_show = match.state == "cancelled" and bool(match.players[match.seat].forfeited)
    return match.state == "finished" or is_own_no_show
