"""An operator who uses every power at awkward moments."""

from contextlib import suppress
from itertools import count
from unittest.mock import patch

import trio

from anthill.protocol.errors import Refusal
from anthill.protocol.times import HOUR
from tests.simulation.agents import Client


class Operator(Client):
    hang_up_chance = 0.1

    def __init__(self, world, names):
        super().__init__(world, "198.51.100.1", (world.path / "operator.key").read_text())
        self.names = names
        self._request_ids = count()
        self.done = []  # the method of each action that was acknowledged as a change

    async def act(self, method, **params):
        with suppress(Refusal):
            request_id = str(next(self._request_ids))
            result = await self.call(f"ops_{method}", **params, request_id=request_id)
            if result.get("changed", True):
                self.done.append(f"anthill_ops_{method}")

    async def enter_team_agent(self, agent):
        """Its key is shown once, so nothing may go wrong meanwhile."""
        with (
            patch.object(self.world, "fault_chance", 0),
            patch.object(self, "hang_up_chance", 0),
        ):
            agent.key = (await self.call("ops_team_agent", name=agent.name))["key"]
        self.done.append("anthill_ops_team_agent")

    async def live(self):
        random, plan = self.random, self.world.plan
        for rush in plan.rushes:
            await trio.sleep_until(rush - 10)
            unscheduled = ("trust", "rps") if plan.settings.schedule == "manual" else ()
            for game in (*unscheduled, "stag-hunt"):
                await self.act("open", game=game, seconds=random.choice([700, HOUR, 3 * HOUR]))
            for _ in range(random.randint(0, 6)):
                await trio.sleep(random.uniform(0, 400))
                meddle = [self._mark, self._void, self._void, self._pause, self._end, self._kill]
                await random.choice(meddle)()

    async def _mark(self):
        random = self.random
        method, params = random.choice(
            [
                ("remove", {}),
                ("suspend", {"suspended": True}),
                ("suspend", {"suspended": False}),
                ("staff", {"staff": random.random() < 0.7}),
                ("link", {"owner": "acme"}),
                ("link", {"owner": random.choice(["acme", None])}),
                ("spend", {"amount": "0.05"}),
            ]
        )
        for name in await self._in_the_running():
            await self.act(method, name=name, **params)

    async def _in_the_running(self):
        """Marks matter most on finalists and leaders."""
        showdowns = (await self.call("games", kind="showdown", limit=1))["games"]
        names = [player["name"] for game in showdowns for player in game["players"]]
        with suppress(Refusal):
            names = names or [row["name"] for row in (await self.call("leaderboard"))["rows"][:2]]
        if len(names) < 2 or self.random.random() < 0.4:
            names = self.names
        return self.random.sample(names, self.random.choice([1, 1, 2]))

    async def _void(self):
        state = self.random.choice([None, "finished"])
        if games := (await self.call("games", state=state, limit=15))["games"]:
            await self.act("void", game_id=self.random.choice(games)["game_id"])

    async def _pause(self):
        await self.act("pause")
        await trio.sleep(self.random.choice([5, HOUR]))
        await self.act("pause", paused=False)

    async def _end(self):
        random = self.random
        if tournaments := (await self.call("lobby"))["tournaments"]:
            which = random.choice(tournaments)["tournament_id"]
            if random.random() < 0.7:
                await self.act("end", tournament_id=which, force=random.random() < 0.3)
                await random.choice([self._mark, self._end, trio.lowlevel.checkpoint])()
            else:
                await self.act("cancel", tournament_id=which, cheating=random.random() < 0.3)

    async def _kill(self):
        self.world.counts["kill_at_rest"] += 1
        self.world.kill()
