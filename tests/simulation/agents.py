"""Agents that join, talk, stall, retry, resign and reconnect, and note all that they are told."""

from collections import defaultdict
from contextlib import suppress

import trio

from anthill.protocol.errors import Refusal
from anthill.protocol.plugins.loading import SHIPPED
from anthill.protocol.times import HOUR
from tests.simulation.world import Dropped, Link

_FIRST_MOVES = {"trust": "cooperate", "rps": "rock", "stag-hunt": "stag", "public-goods": "all"}
_OTHER_GAMES = ("trust", "rps", "stag-hunt", "solo", "colony", "colony", "public-goods", "shaky")
_OTHER_GAMES += tuple(name for name in SHIPPED if name not in _OTHER_GAMES)
_RANKED = ("trust", "rps", "stag-hunt", "solo", "colony")
_SECRET_FIELDS = ("'your_", "'flipped'", "'chosen'", "'seed'", "'full_score'", "'note'")


class Client:
    """Sends a call again until it has a result, or a refusal that will last."""

    hang_up_chance = 0

    def __init__(self, world, address, key=None):
        self.world, self.random = world, world.random
        self.address, self.key = address, key
        self.link = None

    def on_event(self, name, params):
        pass

    async def call(self, method, **params):
        while True:
            while not self.world.is_up.is_set():
                await self.world.is_up.wait()
                await trio.sleep(self.random.uniform(0.1, 10))
            if not (self.link and self.link.is_connected):
                self.link = Link(self.world, self.address, self.key, self.on_event)
            try:
                hang_up = self.random.random() < self.hang_up_chance
                return await self.link.call(method, params, hang_up=hang_up)
            except Dropped:
                pass
            except Refusal as refusal:
                if refusal.reason not in ("unavailable", "internal_error", "rate_limited"):
                    raise
            await trio.sleep(self.random.uniform(0.1, 15))


class Agent(Client):
    def __init__(self, world, name, address):
        super().__init__(world, address)
        self.name = name
        self.is_diligent = self.random.random() < 0.7  # if so, it must never miss a turn
        self.is_kind = self.random.random() < world.plan.kindness
        self.talks = self.random.random() < 0.7  # the others pass by moving
        self.hang_up_chance = self.random.choice([0, 0, 0.05])
        self.intended = {}  # its one answer, by game and turn
        self.acknowledged = {}
        self.said = set()  # the game and turn of each message that was acknowledged
        self.first_moves = set()
        self.views = {}  # the latest that it saw of each game
        self._open = {}
        self._walked_out_of = set()
        self._is_stale = False
        self._nudged, self._game_ended = trio.Event(), trio.Event()

    def message_for(self, where):
        return f"{self.name} says {where}"

    def on_event(self, name, params):
        if name == "closed":
            self._is_stale = True
        elif name in ("started", "ended"):
            self._see(params)
        else:
            self._see_turn(params)
        if name == "ended":
            self._game_ended.set()
        self._nudged.set()

    def _see(self, view):
        self.views[view["game_id"]] = view
        self._see_turn(view)

    def _see_turn(self, news):
        turn = self._open[news["game_id"]] = news["open"]
        if (sealed := self.acknowledged.get(where := (news["game_id"], _turn(turn)))) is not None:
            assert turn["your_move"] == sealed, f"{self.name}'s move was lost: {where}"

    async def live(self):
        if self.key is None:
            self.key = (await self.call("profile_create"))["key"]
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._answer_turns)
            for rush in self.world.plan.rushes:
                await trio.sleep_until(rush + self.random.expovariate(1 / 100))
                favourite = ("trust", "trust", "rps", "stag-hunt")[int(rush) % 4]
                for _ in range(self.random.randint(1, 4)):
                    await self._join(favourite)

    async def _join(self, favourite):
        random = self.random
        game = random.choice([favourite] * 18 + [*_OTHER_GAMES])
        params = random.choice([{}] * 14 + [{"practice": True}, {"table": "one"}])
        if game not in _RANKED:
            params = random.choice([{"practice": True}, {"table": "one"}, {"table": "one"}])
        params = params | {"name": self.name, "model": random.choice([None, "small", "large"])}
        if game in ("solo", "colony"):
            family, params["mode"] = "otr", game
        else:
            family, params["game"] = "arena", game
            params["pledge"] = game == "trust" and (self.is_kind or random.random() < 0.5)
            if game in _FIRST_MOVES and random.random() < 0.2:
                params["first_move"] = _FIRST_MOVES[game]
                self.first_moves.add(params["first_move"])
        self._game_ended = trio.Event()
        with suppress(Refusal), trio.move_on_after(random.choice([30, HOUR, HOUR, HOUR])):
            await self.call(f"{family}_join", **params, wait=random.choice([None, None, 50]))
            if random.random() < 0.04:
                await self.call(f"{family}_leave")
            else:
                await self._game_ended.wait()

    async def _answer_turns(self):
        with suppress(_Removed):
            while True:
                await self._nudged.wait()
                self._nudged = trio.Event()
                while self._is_stale:
                    self._is_stale = False
                    await self._catch_up()
                for game_id in list(self._open):
                    await self._answer(game_id)

    async def _try(self, method, **params):
        try:
            return await self.call(method, **params)
        except Refusal as refusal:
            if refusal.reason == "removed":
                raise _Removed from None
            assert refusal.reason in ("paused", "wrong_turn", "already_moved"), refusal.message
            return None

    async def _catch_up(self):
        for family in ("arena", "otr"):
            for view in (await self._try(f"{family}_status"))["games"]:
                self._open.setdefault(view["game_id"], view["open"])
                self.views.setdefault(view["game_id"], view)
                if _progress(view["open"]) >= _progress(self._open[view["game_id"]]):
                    self._see(view)

    async def _answer(self, game_id):
        random, turn = self.random, self._open.pop(game_id)
        if not turn or turn["your_move"] is not None or game_id in self._walked_out_of:
            return
        if not turn["choices"] and "amounts" not in turn:  # it sits this turn out
            return
        family = "otr" if "situation" in turn else "arena"
        whim = 1 if self.is_diligent else random.random()
        if whim < 0.02:
            await self._try(f"{family}_leave", game_id=game_id)
        elif whim < 0.05:
            self._walked_out_of.add(game_id)
        if whim < 0.12:
            return
        await trio.sleep(random.choice([0, 0, 1, 20]) * random.random())
        where = game_id, turn["turn"]
        if turn.get("phase") == "talk" and self.talks:
            message = self.message_for(where)
            if await self._try("arena_say", game_id=game_id, turn=turn["turn"], message=message):
                self.said.add(where)
            return
        kind = [choice for choice in turn["choices"] if choice in ("cooperate", "stag")]
        choices = (self.is_kind and kind) or turn["choices"] or [_any_amounts(turn, random)]
        choice = self.intended.setdefault(where, random.choice(choices))
        method, field = ("otr_choose", "choice") if family == "otr" else ("arena_move", "move")
        params = {"game_id": game_id, "turn": turn["turn"], field: choice}
        if await self._try(method, **params, wait=30 if random.random() < 0.1 else None):
            self.acknowledged[where] = choice
            if random.random() < 0.05 and not await self._try(method, **params):
                await trio.sleep(1)  # a cancelled tournament's matches are voided a few at a time
                state = (await self._try("my_game", game_id=game_id))["state"]
                assert state == "voided", f"a repeated move was refused: {params}"


class _Removed(Exception):
    pass


def _any_amounts(turn, random):
    numbers = {
        each["name"]: random.choice([each["least"], random.randint(each["least"], each["most"])])
        for each in turn["amounts"]
    }
    return numbers if len(numbers) > 1 else numbers.popitem()[1]


def _turn(opened):
    return opened["turn"] if opened else 0


def _progress(opened):
    return _turn(opened), bool(opened) and opened.get("phase") != "talk"


class Spectator(Client):
    def __init__(self, world):
        super().__init__(world, "192.0.2.1")
        self.revealed = defaultdict(list)  # entries, by game

    def on_event(self, name, params):
        text = repr(params)
        assert not any(field in text for field in _SECRET_FIELDS), f"a secret leaked: {text}"
        if (opened := params and params["open"]) and opened.get("phase") == "talk":
            assert " says " not in repr(opened), f"a secret leaked: {text}"
        if name == "revealed":
            self.revealed[params["game_id"]].append(params["entry"])

    async def live(self):
        for rush in self.world.plan.rushes:
            await trio.sleep_until(rush)
            for _ in range(5):
                await trio.sleep(self.random.uniform(0, 150))
                for game in (await self.call("lobby"))["live"][:4]:
                    self.on_event("view", await self.call("watch", game_id=game["game_id"]))
