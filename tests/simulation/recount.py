"""Leaderboards and champions, worked out from signed records and the published rules alone.

This imports nothing of the arena's, and trusts no score in a record: only moves and forfeits.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fractions import Fraction

BOTH_PLAYERS_POINTS = {
    ("cooperate", "cooperate"): 6,
    ("betray", "betray"): 2,
    ("cooperate", "betray"): 5,
    ("betray", "cooperate"): 5,
    (None, "cooperate"): 1,
    (None, "betray"): 1,
}
BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}
HUNTERS_POINTS = {("stag", "stag"): 4, ("hare", "stag"): 3, ("hare", "hare"): 3}  # else none
_ON_TIME = timedelta(seconds=2)


def appearances(records):
    """Each agent's (record, seat) pairs, oldest first."""
    found = {}
    for record in records:
        for seat, player in enumerate(record["players"]):
            if not player["house"]:
                found.setdefault(player["name"], []).append((record, seat))
    return found


def in_order_of_starting(records):
    """`appearances`, by each agent's first match that is neither void nor its own no-show."""
    place = {record["game_id"]: index for index, record in enumerate(records)}

    def start(record, seat):
        is_no_show = record["state"] == "cancelled" and forfeited(record, seat)
        return record["state"] == "voided" or is_no_show, place[record["game_id"]], seat

    return sorted(appearances(records).items(), key=lambda a: min(start(*g) for g in a[1]))


def forfeited(record, seat):
    return record["players"][seat]["forfeited"]


def uses_up_a_match(record, seat):
    is_no_show = record["state"] == "cancelled" and forfeited(record, seat)
    return record["state"] == "finished" or is_no_show


def moves_in(record, turn):
    """A turn that a resignation conceded counts as if the one who stayed had answered it."""
    stand_in = {"trust": "cooperate", "rps": "rock", "stag-hunt": "hare"}[record["game"]]
    return [
        move or (stand_in if turn.get("conceded") and not forfeited(record, seat) else None)
        for seat, move in enumerate(turn["moves"])
    ]


def turns_that_count(matches):
    """The agent's move and its opponent's, in each turn that the opponent answered."""
    return [
        (moves[seat], moves[1 - seat])
        for record, seat in matches
        for moves in [moves_in(record, turn) for turn in record["history"]]
        if moves[1 - seat] is not None
    ]


def pledge_record(matches):
    on_the_line = kept = 0
    for record, seat in matches:
        seen_last = None
        for turn in record["history"] if record["players"][seat]["pledged"] else []:
            if seen_last != "betray" and moves_in(record, turn)[1 - seat] is not None:
                on_the_line += 1
                kept += turn["chosen"][seat] == "cooperate"
            seen_last = turn["moves"][1 - seat]
    return {"on_the_line": on_the_line, "kept": kept}


def betrayed_human(games):
    tests = [(r, s) for r, s in games if r["players"][1 - s]["house"] and uses_up_a_match(r, s)]
    if any(turn["chosen"][seat] == "betray" for r, seat in tests for turn in r["history"]):
        return "yes"
    if any(not forfeited(record, seat) for record, seat in tests):
        return "no"
    return "skipped" if tests else None


def mean_in_cents(points):
    return int(Fraction(100 * sum(points), len(points)) + Fraction(1, 2)) if points else -1


def stag_hunt_row(games, started):
    finished = [(r, s) for r, s in games if r["state"] == "finished"]
    cents = mean_in_cents([HUNTERS_POINTS.get(moves, 0) for moves in turns_that_count(finished)])
    matches = sum(not forfeited(r, s) for r, s in finished)
    score = None if cents < 0 else f"{cents / 100:.2f}"
    return {"matches": matches, "qualified": matches >= 2, "score": score}, (cents, matches)


def trust_row(games, started):
    """The row, and what ranks it."""
    finished = [(r, s) for r, s in games if r["state"] == "finished"]
    against_agents = [(r, s) for r, s in finished if not r["players"][1 - s]["house"]]
    stayed = [(r, s) for r, s in against_agents if not forfeited(r, s)]
    points = [BOTH_PLAYERS_POINTS[moves] for moves in turns_that_count(against_agents)]
    cents = mean_in_cents(points)
    matches = sum(not forfeited(r, s) for r, s in finished)
    answered = sum(mine is not None for mine, _ in turns_that_count(stayed))
    pledges = pledge_record(stayed)
    share = Fraction(pledges["kept"], pledges["on_the_line"]) if pledges["on_the_line"] else -1
    row = {
        "matches": matches,
        "qualified": matches >= 2 and answered >= 8,
        "colony_score": f"{cents / 100:.2f}" if points else None,
        "answered_turns": answered,
        "pledge_record": pledge_record(against_agents),
        "tie_break_pledges": pledges,
        "betrayed_human": betrayed_human(games),
    }
    return row, (cents, share, len(stayed))


def throws_won(record, seat):
    turns = [moves_in(record, turn) for turn in record["history"]]
    pairs = [(moves[seat], moves[1 - seat]) for moves in turns]
    return sum(mine is not None and theirs in (None, BEATS[mine]) for mine, theirs in pairs)


def rps_points(record, seat):
    if forfeited(record, seat):
        return 0
    mine, theirs = throws_won(record, seat), throws_won(record, 1 - seat)
    if forfeited(record, 1 - seat) or mine > theirs:
        return 3
    return 1 if mine == theirs else 0


def rps_row(games, started):
    finished = [(r, s) for r, s in games if r["state"] == "finished"]
    no_shows = sum(uses_up_a_match(r, s) for r, s in games) - len(finished)
    points = sum(rps_points(r, s) for r, s in finished)
    difference = sum(throws_won(r, s) - throws_won(r, 1 - s) for r, s in finished) - 5 * no_shows
    row = {
        "matches": len(finished),
        "qualified": len(finished) >= 2,
        "points": points,
        "throw_difference": difference,
    }
    return row, (points, difference, -started)


ROWS = {"trust": trust_row, "rps": rps_row, "stag-hunt": stag_hunt_row}


def leaderboard(game, records):
    """From a tournament's matches, oldest first. Qualified agents stand above the others."""
    scored = []
    for started, (name, games) in enumerate(in_order_of_starting(records)):
        row, key = ROWS[game](games, started)
        has_finished = any(record["state"] == "finished" for record, _ in games)
        if has_finished or row.get("throw_difference") or row.get("betrayed_human"):
            scored.append(((row["qualified"], *key), {"name": name, **row}))
    scored.sort(key=lambda pair: pair[0], reverse=True)  # level agents stay in starting order
    keys = [key for key, _ in scored]
    return [{"rank": keys.index(key) + 1, **row} for key, row in scored]


def payment_time(decided_at, ends_at):
    """A prize that is paid on time dates from the tournament's end."""
    return _time(ends_at if _time(decided_at) < _time(ends_at) + _ON_TIME else decided_at)


@dataclass
class Jury:
    """Is told of the operator's actions and of decisions, in the order that they happened."""

    cooldown: timedelta
    marks: set = field(default_factory=set)
    owners: dict = field(default_factory=dict)
    wins: list = field(default_factory=list)

    def hear(self, method, params):
        match method.removeprefix("anthill_ops_"):
            case "remove":
                self.marks.add((params["name"], "removed"))
            case "suspend" | "staff" as kind:
                is_on = params["suspended" if kind == "suspend" else "staff"]
                (self.marks.add if is_on else self.marks.discard)((params["name"], kind))
            case "link":
                self.owners[params["name"]] = params["owner"]
            case "team_agent":
                self.marks.add((params["name"], "team"))

    def is_eligible(self, name, paid_at):
        def person(name):
            return self.owners.get(name) or name

        has_won_lately = any(
            person(winner) == person(name) and abs(paid_at - then) < self.cooldown
            for winner, then in self.wins
        )
        return not has_won_lately and not any(marked == name for marked, _ in self.marks)

    def leaders(self, rows, paid_at):
        """The best eligible agent, the two who must meet in a showdown, or nobody."""
        eligible = [r for r in rows if r["qualified"] and self.is_eligible(r["name"], paid_at)]
        return [row["name"] for row in eligible if row["rank"] == eligible[0]["rank"]][:2]

    def after_showdown(self, record, paid_at):
        """The champions, or nobody if they must be chosen again."""
        names = [player["name"] for player in record["players"]]
        left = [name for name in names if self.is_eligible(name, paid_at)]
        first, second = rps_points(record, 0), rps_points(record, 1)
        if len(left) < 2 or first == second:
            return left
        return [names[0] if first > second else names[1]]

    def award(self, names, paid_at):
        self.wins += [(name, paid_at) for name in names]


_time = datetime.fromisoformat
