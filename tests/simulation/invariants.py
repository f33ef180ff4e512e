"""What must hold at the end of every run, whatever went wrong during it."""

from collections import Counter, defaultdict
from datetime import timedelta
from decimal import Decimal
from itertools import pairwise

from tests.simulation import recount

PRIZE = Decimal("0.25")


def leaderboards_match_the_recount(evidence):
    for which, board in evidence.boards.items():
        expected = recount.leaderboard(board["game"], evidence.matches_of(which))
        assert len(board["rows"]) == len(expected), f"{which} lists other agents than the recount"
        for shown, row in zip(board["rows"], expected, strict=True):
            row["name"] = evidence.shown(row["name"])
            assert shown | row == shown, f"{which} shows {shown}, but the recount gives {row}"


def champions_match_the_recount(evidence, settings):
    """Returns each tournament's champions."""
    jury = recount.Jury(timedelta(days=settings.prizes.cooldown_days))
    heard, showdowns, champions = 0, {}, {}
    for which, state, showdown_id, actions_before, saved_at in evidence.turning_points:
        for action in evidence.actions[heard:actions_before]:
            jury.hear(action["method"], action["params"])
        heard, board = actions_before, evidence.boards[which]
        if state in ("running", "finishing"):
            continue
        rows = recount.leaderboard(board["game"], evidence.matches_of(which))
        decided_at = evidence.decided_at(which, state, showdown_id, saved_at)
        paid_at = recount.payment_time(decided_at, board["ends_at"])
        best = jury.leaders(rows, paid_at)
        won = which in showdowns and jury.after_showdown(showdowns[which], paid_at)
        if state == "cancelled":
            is_cheating = evidence.actions[actions_before]["params"]["cheating"]
            best = [] if is_cheating else (won or best)[:1]
        elif state == "showdown" and showdowns.get(which, {}).get("end_reason") == "called_off":
            best = [player["name"] for player in showdowns[which]["players"]]  # after a restore
        elif won:
            best = won
            assert state == "decided", f"{which} went on, but the recount crowns {won}"
        else:
            assert (state == "showdown") == (len(best) == 2), f"{which}: the recount gives {best}"
        if state == "showdown":
            showdowns[which] = evidence.records[showdown_id]
            met = [player["name"] for player in showdowns[which]["players"]]
            assert met == best, f"{met} met in {which}, but the recount gives {best}"
        else:
            shown = list(map(evidence.shown, best))
            assert board["champions"] == shown, f"{which}: the recount crowns {best}, not as shown"
            jury.award(best, paid_at)
            champions[which] = best
    return champions


def each_prize_is_paid_once(evidence, champions):
    for name, account in evidence.accounts.items():
        ledger = [(e["kind"], e["tournament_id"], Decimal(e["amount"])) for e in account["ledger"]]
        due = [("prize", t, PRIZE / len(won)) for t, won in champions.items() if name in won]
        paid = [entry for entry in ledger if entry[0] == "prize"]
        assert sorted(paid) == sorted(due), f"{name} was paid {paid}, and was due {due}"
        credit = Decimal(account["credit"])
        assert credit == sum(amount for *_, amount in ledger) >= 0, f"{name}'s credit is wrong"
        assert not (account["removed"] and credit), f"{name} was removed, and kept a prize"


def each_action_is_done_once(evidence, operator):
    logged = [action["method"] for action in evidence.actions]
    assert logged == operator.done, f"the operator did {operator.done}, and the log has {logged}"


def has_failed(record):
    """Such a game is void, and its record has no turns."""
    return record["game"] == "shaky" and record["state"] == "voided" and not record["history"]


def no_move_is_lost_or_made_up(evidence, agent, games):
    assert agent.views.keys() <= evidence.records.keys(), f"a game of {agent.name} was lost"
    for record, seat in games:
        game_id, own = record["game_id"], agent.views.get(record["game_id"], {}).get("history", [])
        for index, entry in enumerate(record["history"]):
            where = game_id, entry["turn"]
            chosen = entry.get("chosen") or entry["moves"] or _at(own, index, "moves")
            has_answered = (
                entry["answered"][seat] if "answered" in entry else chosen[seat] is not None
            )
            if seat not in entry.get("asked", [seat]):
                assert where not in agent.acknowledged, f"{agent.name} moved unasked: {where}"
                continue
            if entry.get("conceded") and recount.forfeited(record, seat):
                continue  # resigning takes back a move that is still sealed
            if not has_answered:
                assert where not in agent.acknowledged, f"{agent.name}'s move was lost: {where}"
                is_excused = not agent.is_diligent or agent.name in evidence.removed
                is_excused |= entry.get("conceded", False)
                assert is_excused, f"{agent.name} was on time, and missed {where}"
            elif chosen:
                with_join = agent.first_moves if index == 0 else ()
                is_own = chosen[seat] in (agent.intended.get(where), *with_join)
                assert is_own, f"{agent.name} never made the move of {where}"
        if agent.is_diligent and agent.name not in evidence.removed:
            assert not recount.forfeited(record, seat), f"{agent.name} was on time for {game_id}"
    for game_id, turn in agent.acknowledged:
        record = evidence.records[game_id]
        # A game that is cut short never reveals its last turn.
        last = len(record["history"]) + (record["end_reason"] != "completed")
        assert turn <= last or has_failed(record), f"{agent.name}'s move was lost: {game_id, turn}"


def no_message_is_lost_or_made_up(evidence, agent, games):
    for record, seat in games:
        for entry in record["history"]:
            where, shown = (record["game_id"], entry["turn"]), entry.get("messages")
            if agent.name in evidence.removed:
                assert not shown or shown[seat] is None, f"a removed agent still speaks: {where}"
            elif where in agent.said:
                assert shown[seat] == agent.message_for(where), f"a message was lost: {where}"
            elif shown:
                assert shown[seat] in (None, "", agent.message_for(where)), f"never said: {where}"


def _at(history, index, field):
    return history[index][field] if index < len(history) else None


def spectators_were_told_the_truth(evidence, spectator):
    for game_id, entries in spectator.revealed.items():
        if has_failed(evidence.records[game_id]):
            continue
        history = evidence.records[game_id]["history"]
        assert len({entry["turn"] for entry in entries}) == len(entries), "a turn was shown twice"
        for entry in entries:
            is_secret = entry.get("on_record") is False
            moves = None if is_secret else _at(history, entry["turn"] - 1, "moves")
            if hidden := entry.get("hidden"):
                moves = [None if seat in hidden else move for seat, move in enumerate(moves)]
            assert entry["moves"] == moves, f"{game_id} showed {entry}, unlike its record"


def no_limit_is_exceeded(name, games, settings):
    matches = [(r, s) for r, s in games if r["tournament_id"] and r["kind"] != "showdown"]
    for (earlier, _), (later, _) in pairwise(matches):
        assert earlier["ended_at"] <= later["started_at"], f"{name} was in two ranked matches"
    used = Counter(r["tournament_id"] for r, s in matches if recount.uses_up_a_match(r, s))
    most = settings.matches.per_tournament
    assert max(used.values(), default=0) <= most, f"{name} had too many matches: {used}"
    meetings = defaultdict(list)
    for record, seat in matches:
        if not (opponent := record["players"][1 - seat])["house"]:
            meetings[record["tournament_id"], opponent["name"]].append(record["state"])
    for whom, states in meetings.items():
        is_allowed = len(states) <= 2 and "finished" not in states[:-1]
        assert is_allowed, f"{name} met an opponent twice: {whom}, {states}"
    daily = Counter(
        (record["game"], record["started_at"][:10])
        for record, _ in games
        if record["kind"] == "ranked"
        and record["state"] != "voided"
        and not record["tournament_id"]
    )
    for (mode, day), played in daily.items():
        most = getattr(settings.otr, f"{mode}_per_day")
        assert played <= most, f"{name} had too many {mode} games on {day}"


def colonies_span_networks(evidence, agents):
    network = {agent.name: agent.address.rpartition(".")[0] for agent in agents}
    for game_id, record in evidence.records.items():
        if (record["game"], record["kind"]) == ("colony", "ranked"):
            seated = [network[p["name"]] for p in record["players"] if not p["house"]]
            assert len(set(seated)) == len(seated), f"neighbours shared the colony {game_id}"


def nothing_is_left_over(world):
    arena, feed = world.arena, world.core.services.feed
    lasting = {"schedule", "waits", "searches", "ratings", "purge", "heartbeat", "sweeper"}
    lasting |= {"queue colony"}
    tournaments = arena.tournaments.undecided.values()
    lasting |= {tournament.label for tournament in tournaments}
    lasting |= {f"queue {tournament.id}" for tournament in tournaments if tournament.is_open}
    left = {actor.label for actor in world.core.supervisor._actors} - lasting
    assert not left, f"actors are left over: {left}"
    assert not feed.watchers, f"subscriptions are left over: {list(feed.watchers)}"
    assert not arena.waits.held_calls(), "waits are left over"
    profiles = arena.profiles.by_id.values()
    assert not any(arena.games.of(p) or p.tickets for p in profiles), "a seat is left"
    for link in list(world.links):
        link.close()
    assert not feed.sockets, "logins are left over"
