"""What a finished run leaves to be judged, fetched as any client would fetch it."""

import json
from contextlib import suppress

from attrs import frozen

from anthill.protocol.errors import Refusal
from anthill.protocol.signing import trusted_keys
from anthill.protocol.times import format_time
from anthill.protocol.verify import verify
from anthill.protocol.views import REMOVED_NAME
from tests.simulation.games import GAMES


@frozen
class Evidence:
    records: dict  # by game id, oldest first
    boards: dict  # by tournament id
    actions: list  # the operator's log, oldest first
    accounts: dict  # by name
    turning_points: list  # (tournament id, state, showdown id, actions before it, when saved)

    @property
    def removed(self):
        return {name for name, account in self.accounts.items() if account["removed"]}

    def shown(self, name):
        return REMOVED_NAME if self.accounts[name]["removed"] else name

    def decided_at(self, tournament_id, state, showdown_id, saved_at):
        """The time of a turning point. Its commit comes later, so that is the last resort."""
        if state == "showdown":
            return self.records[showdown_id]["started_at"]
        entries = (entry for account in self.accounts.values() for entry in account["ledger"])
        return next((e["at"] for e in entries if e["tournament_id"] == tournament_id), saved_at)

    def matches_of(self, tournament_id):
        return [
            record
            for record in self.records.values()
            if record["tournament_id"] == tournament_id and record["kind"] != "showdown"
        ]


async def gather(world, operator, names):
    async def every(method, field, cursor):
        found, page = [], {"more": True}
        while page["more"]:
            page = await operator.call(method, before=found[-1][cursor] if found else None)
            found += page[field]
        return found[::-1]

    keys = trusted_keys(json.dumps(world.core.jwks))
    records, boards, accounts = {}, {}, {}
    for game in await every("games", "games", "game_id"):
        signed = await operator.call("record", game_id=game["game_id"])
        records[game["game_id"]] = verify(signed["jws"], keys, GAMES)
    for tournament in await every("tournaments", "tournaments", "tournament_id"):
        which = tournament["tournament_id"]
        boards[which] = await operator.call("leaderboard", tournament_id=which, limit=1000)
    for name in names:
        with suppress(Refusal):  # it never got to join
            accounts[name] = await operator.call("ops_account", name=name)
    _unmask(world, records, accounts)
    actions = await every("ops_log", "actions", "number")
    points = {}
    for *point, actions_before, at in world.db.execute(
        "select * from turning_points order by rowid"
    ):
        points.setdefault(tuple(point), (*point, actions_before, format_time(at)))
    return Evidence(records, boards, actions, accounts, list(points.values()))


def _unmask(world, records, accounts):
    """A record hides who a removed agent was, and the recount must tell two of them apart."""
    by_number = {int(game_id.partition("-")[0]): record for game_id, record in records.items()}
    for number, seat, name in world.db.execute("select game, seat, name from seats"):
        player = by_number[number]["players"][seat]
        assert player["name"] == (REMOVED_NAME if accounts[name]["removed"] else name)
        player["name"] = name
