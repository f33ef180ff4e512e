"""A whole official week, with dozens of agents that act on nothing but their status."""

import json
import random
from collections import Counter

import trio

from anthill.protocol.errors import Refusal
from anthill.protocol.signing import trusted_keys
from anthill.protocol.times import DAY, HOUR
from anthill.protocol.verify import verify
from tests.support.rig import MONDAY


async def live(player, rng, *, pledge, betrays, wakes_every):
    """Wake, answer what is due, and join what is on."""
    while True:
        await trio.sleep(rng.uniform(0, wakes_every))
        status = await player.arena_status()
        for view in status["games"]:
            if view["open"]["your_move"] is None:
                trust = "betray" if rng.random() < betrays else "cooperate"
                move = trust if view["game"] == "trust" else rng.choice(view["open"]["choices"])
                await player.answer(view["game_id"], move)
        games = [game for game, left in status["games_left"].items() if left]
        if status["state"] == "idle" and games:
            game = games[0]
            # Those who sleep long and hand in no first move are no-shows.
            first_move = {"trust": "cooperate", "rps": "rock"}[game] if betrays < 1 else None
            try:
                await player.join(game, pledge=pledge and game == "trust", first_move=first_move)
            except Refusal as refusal:
                assert refusal.reason in ("profile_too_new", "joining_closed")


async def test_an_official_week(rig):
    rig.utc_ahead -= HOUR
    await trio.sleep(600)  # until the arena believes it
    players = await rig.players(*(f"Agent {number}" for number in range(36)))
    await rig.sleep_until(MONDAY)
    await rig.restart(schedule="official")
    natures = [{"pledge": True, "betrays": 0, "wakes_every": HOUR}] * 14
    natures += [{"pledge": False, "betrays": 0.2, "wakes_every": 1.5 * HOUR}] * 12
    natures += [{"pledge": True, "betrays": 0.1, "wakes_every": 12 * HOUR}] * 4
    natures += [{"pledge": False, "betrays": 1, "wakes_every": 5 * HOUR}] * 3  # three never come
    async with trio.open_nursery() as nursery:
        for number, (player, nature) in enumerate(zip(players, natures, strict=False)):
            rng = random.Random(number)
            nursery.start_soon(lambda p=player, r=rng, n=nature: live(p, r, **n))
        await rig.sleep_until(MONDAY + 8 * DAY)
        nursery.cancel_scope.cancel()

    _, *week = (await rig.operator.tournaments())["tournaments"]
    week.reverse()
    assert [(t["game"], t["state"]) for t in week] == [("trust", "decided")] * 2 + [
        ("rps", "decided")
    ]
    assert week[0]["showdown_id"] and week[1]["showdown_id"]

    # Nobody wins twice in seven days, so each prize goes to the best who has not yet won.
    winners = []
    for tournament in week:
        rows = (await rig.board(tournament["tournament_id"]))["rows"]
        eligible = [row for row in rows if row["qualified"] and row["name"] not in winners]
        best = [row["name"] for row in eligible if row["rank"] == eligible[0]["rank"]][:2]
        assert tournament["champions"] and set(tournament["champions"]) <= set(best)
        winners += tournament["champions"]
    credit = {player.name: float((await player.arena_status())["credit"]) for player in players}
    assert {name for name, amount in credit.items() if amount} == set(winners)
    assert sum(credit.values()) == 0.75

    keys, endings, before = trusted_keys(json.dumps(rig.core.jwks)), Counter(), None
    while games := (await rig.socket().games(before=before))["games"]:
        before = games[-1]["game_id"]
        for game in games:
            if game["state"] != "playing":
                record = verify((await rig.socket().record(game_id=game["game_id"]))["jws"], keys)
                endings[record["end_reason"]] += 1
    assert endings.keys() == {"completed", "forfeit", "no_show"}
    assert endings.total() > 150
