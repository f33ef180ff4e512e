"""Ending and cancelling a tournament."""

from ....protocol.contests.prizes import PRIZE, format_dollars
from ....protocol.errors import Refusal
from ....protocol.methods import ops
from ....protocol.ops_results import Outcome
from ....protocol.words import counted, listed
from ...arena import Arena
from ...tournaments.standings import Entrant
from ...tournaments.tournament import Tournament
from .actions import Plan, irreversible
from .tournaments import undecided


def _names(entrants: list[Entrant]) -> str:
    return listed([entrant.name for entrant in entrants], "and")


def _matches(number: int) -> str:
    return counted(number, "running match", "running matches")


def _prize_for(champions: list[Entrant]) -> str:
    if not champions:
        return "Nobody is eligible, so there is no prize."
    verb = "gets" if len(champions) == 1 else "are level, and share"
    return f"{_names(champions)} {verb} the prize of ${format_dollars(PRIZE)}."


def _prospect(tournament: Tournament) -> str:
    if len(leaders := tournament.leaders()) > 1:
        return f"{_names(leaders)} are level, and play a showdown."
    return _prize_for(leaders)


@irreversible(ops.End)
def end_tournament(arena: Arena, params: ops.End) -> Plan:
    tournament = undecided(arena, params.tournament_id)
    name, state, running = tournament.id, tournament.row.state, len(tournament.matches)
    if state == "showdown" and params.force:
        return _settle_showdown(arena, tournament)
    if state == "showdown":
        message = f"{name} is in its showdown. Use force to decide it by the throws so far."
        raise Refusal("too_late", message)
    if state == "finishing" and not params.force:
        message = f"{name} has ended, and waits for {_matches(running)}. Use force to void them."
        raise Refusal("too_late", message)
    is_voiding = params.force and running > 0

    def carry_out() -> Outcome:
        tournament.end_now(void_matches=params.force)
        done = f"Ended {name}, and voided {_matches(running)}." if is_voiding else f"Ended {name}."
        if tournament.is_done:
            return Outcome(f"{done} {_prize_for(tournament.champions)}")
        if running and not is_voiding:
            return Outcome(f"{done} It will be decided after {_matches(running)}.")
        return Outcome(f"{done} {_prospect(tournament)}")

    will = f"Ends {name}, and voids {_matches(running)}." if is_voiding else f"Ends {name}."
    entrants = tournament.standings.entrants.values()
    if unqualified := sum(not entrant.is_qualified for entrant in entrants):
        will += f" Not qualified so far: {unqualified:,} of {counted(len(entrants), 'entrant')}."
    if running and not is_voiding:
        will += f" It will be decided after {_matches(running)}. As it stands:"
    return Plan(f"{will} {_prospect(tournament)}", carry_out)


def _settle_showdown(arena: Arena, tournament: Tournament) -> Plan:
    def carry_out() -> Outcome:
        tournament.settle_showdown()
        # It goes on if neither finalist was eligible, and two others are level.
        prize = _prize_for(tournament.champions) if tournament.is_done else "Another has begun."
        return Outcome(f"Settled the showdown of {tournament.id} as it stood. {prize}")

    finalists = arena.games.find(tournament.row.showdown_id or "").profiles
    leaders = tournament.leaders()
    is_settled = all(leader.profile in finalists for leader in leaders)
    outcome = _prize_for(leaders) if is_settled else _prospect(tournament)
    return Plan(f"Settles the showdown of {tournament.id} as it stands. {outcome}", carry_out)


@irreversible(ops.Cancel)
def cancel_tournament(arena: Arena, params: ops.Cancel) -> Plan:
    tournament = undecided(arena, params.tournament_id)
    name, running = tournament.id, len(tournament.matches)
    prize = "Nobody gets the prize." if params.cheating else _prize_for(tournament.leaders()[:1])

    def say(cancel: str, void: str) -> str:
        voided = f", and {void} {_matches(running)}" if running else ""
        return f"{cancel} {name}{voided}. {prize}"

    def carry_out() -> Outcome:
        tournament.cancel(with_prize=not params.cheating)
        return Outcome(say("Cancelled", "voided"))

    return Plan(say("Cancels", "voids"), carry_out)
