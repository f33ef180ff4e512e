"""The environment: the arena's own engine, stepped a turn at a time."""

import warnings
from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from pettingzoo import ParallelEnv

from ...protocol import wire
from ...protocol.briefing import describe_arena
from ...protocol.client.answers import read_answer
from ...protocol.engine.audiences import Audiences
from ...protocol.engine.game import Game, new_game
from ...protocol.engine.moves import Legal, legal_in
from ...protocol.engine.setup import Step
from ...protocol.engine.strategy import Answer
from ...protocol.errors import Refusal
from ...protocol.settings import OtrSettings, Settings
from ...protocol.views import Move, PlayerView, seat_name
from ..models import Reply
from ..players.model import system_prompt
from ..players.narration import narrate
from ..players.questions import Question, message_question, move_question
from .actions import Actions
from .observations import Features, Observations
from .setting_up import GameSource, game_with, next_seed, seats_with
from .survey import survey

Observation = dict[str, Any]
Infos = dict[str, dict[str, Any]]
_MISSED = "An illegal action counts as a missed turn. Choose by the observation's action_mask."


def parallel_env(
    game: GameSource,
    *,
    opponents: Mapping[str, str] = {},
    history: int = 1,
    amount_range: tuple[int, int] | None = None,
    **settings: Any,
) -> "GameEnv":
    """A game, by its name, file or rules, as a PettingZoo `ParallelEnv`. Raises `ValueError`.

    Agents are named `seat_0`, `seat_1` and so on. `opponents` gives some seats to built-in
    strategies, and an observation holds the last `history` turns. `amount_range` widens the action
    space. `settings` are the game's own, and `flip_chance` or `audit_chance` where they apply.
    """
    return GameEnv(game, opponents, history, amount_range, settings)


class GameEnv(ParallelEnv[str, Observation, Any], EzPickle):
    """Every agent stays until the game ends, since a seat that is out can still score."""

    render_mode = None

    def __init__(
        self,
        game: GameSource,
        opponents: Mapping[str, str],
        history: int,
        amount_range: tuple[int, int] | None,
        settings: Mapping[str, Any],
    ) -> None:
        EzPickle.__init__(self, game, opponents, history, amount_range, settings)
        if history < 0:
            raise ValueError("history: give 0 or more turns")
        self._rules, self._settings = rules, _ = game_with(game, settings)
        self._table = seats_with(rules, opponents)
        self._seats = {seat_name(at): at for at, seat in enumerate(self._table) if not seat.house}
        self._history = history
        asked, features = self._survey()
        self._actions = Actions(rules, asked, amount_range)
        self._observations = Observations(features, rules.seats, history)
        self._seed: bytes | None = None
        self._playing: tuple[Game, Audiences] | None = None
        self._scores: dict[str, int] = {}
        self.feature_names = self._observations.names
        self.metadata = {"name": rules.name, "render_modes": [], "is_parallelizable": True}
        self.possible_agents, self.agents = list(self._seats), []
        self.action_spaces = {agent: self._actions.space() for agent in self._seats}
        self.observation_spaces = {agent: self._observation_space() for agent in self._seats}

    def _survey(self) -> tuple[set[Legal], Features]:
        asked, features = set[Legal](), Features(self._rules)
        for game in survey(self._rules, self._settings):
            asked.update(game.legal)
            audiences, ended = Audiences(game), game.state != "playing"
            for seat in range(self._rules.seats):
                entries = [audiences.entry(turn, seat, ended) for turn in game.history[-1:]]
                features.add(audiences.open(seat), entries)
        return asked, features

    def _observation_space(self) -> spaces.Space[Any]:
        vector = spaces.Box(-np.inf, np.inf, (len(self.feature_names),), np.float32)
        return spaces.Dict({"observation": vector, "action_mask": self._actions.mask_space()})

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """`int(record["seed"], 16)` gives the draws of that game in an arena."""
        self._seed = next_seed(seed, self._seed)
        game = new_game(self._rules, self._seed, self._table, settings=self._settings)
        self._playing, self._scores = (game, Audiences(game)), dict.fromkeys(self._seats, 0)
        self.agents = self.possible_agents.copy()
        return self._observe_all(*self._playing), {agent: {} for agent in self._seats}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Plays the open turn, or only its talk if an agent gives a message.

        An action is one of the space's, an `Answer`, or `None` to miss the turn. It is ignored for
        an agent that is not asked. Raises `ValueError` at any other, and then nothing is played.
        """
        if self._playing is None or not self.agents:
            raise RuntimeError("No game is under way. Call reset() first.")
        game, audiences = self._playing
        infos: Infos = {agent: {} for agent in self._seats}
        chosen, answers = self._read(game, actions, infos)
        if answers or game.turn in game.messages:
            self._play_phase(game, chosen, answers)
        else:
            game.play_turn(chosen)
        ended, rewards = game.state != "playing", dict[str, float]()
        for agent, seat in self._seats.items():
            score = game.full_score(seat, ended)
            rewards[agent], self._scores[agent] = score - self._scores[agent], score
        if ended:
            self.agents = []
        terminations, truncations = dict.fromkeys(infos, ended), dict.fromkeys(infos, False)
        return self._observe_all(game, audiences), rewards, terminations, truncations, infos

    def _read(
        self, game: Game, actions: Mapping[str, Any], infos: Infos
    ) -> tuple[list[Move | None], dict[int, Answer]]:
        """The moves that are plain actions, by seat, and the answers."""
        chosen: list[Move | None] = [None] * len(self._table)
        answers: dict[int, Answer] = {}
        for agent, seat in self._seats.items():
            if not game.legal[seat] or seat not in game.present or game.chosen[seat] is not None:
                continue
            if agent not in actions:
                raise ValueError(f"{agent} has no action. To miss the turn, give None.")
            try:
                if type(action := actions[agent]) is Answer:
                    answers[seat] = read_answer(attrs.asdict(action), self.view(agent))
                elif action is not None:
                    chosen[seat] = self._actions.move(action, game.legal[seat])
            except Refusal as refusal:
                # PettingZoo's own seed test samples without the mask, so this cannot raise.
                infos[agent]["error"] = refusal.message
                warnings.warn(_MISSED, stacklevel=3)
        return chosen, answers

    def _play_phase(
        self, game: Game, chosen: list[Move | None], answers: dict[int, Answer]
    ) -> None:
        """Step by step, as an arena does. A move in a talk phase is sealed, and passes."""
        steps: list[Step] = []
        for seat, move in enumerate(chosen):
            if (answer := answers.get(seat)) is None:
                steps += [] if move is None else [Step("answer", 0, seat, move)]
            elif answer.message is not None and game.phase_for(seat) == "talk":
                steps.append(Step("say", 0, seat, answer.message))
            else:
                steps.append(Step("answer", 0, seat, answer.choice, proposal=answer.proposal))
        turn, has_talk = game.turn, any(step.action == "say" for step in steps)
        for step in steps:
            if step.action == "answer" or step.seat in game.awaited:
                game.apply(step)
        while game.state == "playing" and game.turn == turn:
            if has_talk and game.phase == "move":
                return
            game.apply(Step("close", 0))

    def _observe_all(self, game: Game, audiences: Audiences) -> dict[str, Observation]:
        observations = dict[str, Observation]()
        ended, turns = game.state != "playing", game.history[: -self._history - 1 : -1]
        for agent, seat in self._seats.items():
            now = audiences.open(seat)
            entries = [audiences.entry(turn, seat, ended) for turn in turns]
            observations[agent] = {
                "observation": self._observations.vector(seat, self._scores[agent], now, entries),
                "action_mask": self._actions.mask(game.legal[seat] if now else ()),
            }
        return observations

    # For a policy that goes on to play in an arena.

    def observation_of(self, view: PlayerView) -> Observation:
        """What `step` would give the seat whose view this is."""
        entries = view.history[: -self._history - 1 : -1]
        vector = self._observations.vector(view.seat, view.full_score, view.open, entries)
        return {"observation": vector, "action_mask": self._actions.mask(legal_in(view))}

    def move_of(self, view: PlayerView, action: Any) -> Move:
        """The move that an action stands for in this view. Raises `Refusal` if it is masked."""
        return self._actions.move(action, legal_in(view))

    # For strategies and models.

    def view(self, agent: str) -> PlayerView:
        """What a strategy would get. It is a copy, as one from an arena is."""
        if self._playing is None:
            raise RuntimeError("No game is under way. Call reset() first.")
        _, audiences = self._playing
        view = audiences.own_view(self._seats[agent])
        return wire.loads(wire.encode(view), PlayerView)

    def prompt(self, agent: str) -> str:
        """What a model that answers in text would read: the rules, the game, and the question."""
        view, settings = self.view(agent), self._settings
        is_otr = isinstance(settings, OtrSettings)
        arena = Settings(otr=settings) if is_otr else Settings(matches=settings)
        rules = system_prompt(view.game, describe_arena(arena, [self._rules]), None, "text")
        situation = narrate(view) if view.open else "You have no more turns in this game."
        request = _question(view).text_request if view.to_answer else None
        return "\n\n".join(filter(None, (rules, situation, request)))

    def read_reply(self, agent: str, text: str) -> Answer:
        """The answer in a model's reply to `prompt`. Raises `Refusal`, which says what is legal."""
        if not (view := self.view(agent)).to_answer:
            raise Refusal("wrong_turn", f"{agent} is not asked anything in this step.")
        reply = Reply(text=text, calls=(), usage=None, cut_short=False, native=None)
        return _question(view).answer_in(reply, "text")


def _question(view: PlayerView) -> Question[Answer]:
    return message_question(view) if view.phase == "talk" else move_question(view)
