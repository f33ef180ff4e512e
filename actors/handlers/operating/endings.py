"""Ending and cancelling a tournament."""

from ....protocol.contests.prizes import PRIZE, format_dollars
from ....protocol.errors import Refusal
from ....protocol.methods import ops
from ....protocol.ops_results import Outcome
from ....protocol.words import listed
from ...arena import Arena
from ...tournaments.standings import Entrant
from ...tournaments.tournament import Tournament
from .actions import PreparedAction, irreversible
from .standings import turnout_of
from .tournaments import undecided

_MOST_NAMED = 30
_MOST_COUNTED = 100


def _roughly(number: int) -> str:
    """In a busy arena exact counts change so often that no preview could be confirmed."""
    if number <= _MOST_COUNTED:
        return str(number)
    return f"about {round(number, 1 - len(str(number))):,}"


def _names(entrants: list[Entrant]) -> str:
    return listed([entrant.name for entrant in entrants], "and")


def _matches(number: int) -> str:
    return f"{_roughly(number)} running {'match' if number == 1 else 'matches'}"


def _prize_for(champions: list[Entrant]) -> str:
    if not champions:
        return "Nobody is eligible, so there is no prize."
    verb = "gets" if len(champions) == 1 else "are level, and share"
    return f"{_names(champions)} {verb} the prize of ${format_dollars(PRIZE)}."


def _chosen_from(tournament: Tournament, chosen: list[Entrant]) -> str:
    """A sentence on why `chosen` were picked, if other eligible entrants are level with them."""
    entrants = tournament.standings.entrants.values()
    level = [each for each in entrants if chosen and each.merit == chosen[0].merit]
    eligible = sum(tournament.bar_to_prize(each.profile) is None for each in level)
    if eligible <= len(chosen) or tournament.row.showdown_id:
        return ""
    return f" Of {_roughly(eligible)} who are level, {_names(chosen)} started playing first."


def _prospect(tournament: Tournament) -> str:
    leaders = tournament.leaders()
    why = _chosen_from(tournament, leaders)
    if len(leaders) > 1:
        return f"{_names(leaders)} are level, and play a showdown.{why}"
    return _prize_for(leaders) + why


def _unqualified(arena: Arena, tournament: Tournament) -> str:
    turnout = turnout_of(arena, tournament, _MOST_NAMED)
    if not (number := turnout.entrants - turnout.qualified):
        return ""
    entrants = f"{_roughly(turnout.entrants)} entrant{'' if turnout.entrants == 1 else 's'}"
    words = f" Not qualified so far: {_roughly(number)} of {entrants}."
    if number > _MOST_NAMED:
        return words
    # They are sorted, so that the preview holds while they move between the queue and a match.
    names = listed(sorted(each.name for each in turnout.unqualified), "and")
    return f"{words} {'That is' if number == 1 else 'They are'} {names}."


@irreversible(ops.End)
def end_tournament(arena: Arena, params: ops.End) -> PreparedAction:
    tournament = undecided(arena, params.tournament_id)
    name, state, running = tournament.id, tournament.row.state, len(tournament.matches)
    if state == "showdown" and params.force:
        return _settle_showdown(arena, tournament)
    if state == "showdown":
        message = f"{name} is in its showdown, which can only be settled by the throws so far."
        raise Refusal("too_late", message, needs="force")
    if state == "finishing" and not params.force:
        message = f"{name} has ended, and waits for {_matches(running)}, which you can void."
        raise Refusal("too_late", message, needs="force")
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
    will += _unqualified(arena, tournament)
    if running and not is_voiding:
        will += f" It will be decided after {_matches(running)}. As it stands:"
    return PreparedAction(f"{will} {_prospect(tournament)}", carry_out)


def _settle_showdown(arena: Arena, tournament: Tournament) -> PreparedAction:
    def carry_out() -> Outcome:
        tournament.settle_showdown()
        # It goes on if neither finalist was eligible, and two others are level.
        prize = _prize_for(tournament.champions) if tournament.is_done else "Another has begun."
        return Outcome(f"Settled the showdown of {tournament.id} as it stood. {prize}")

    finalists = arena.games.find(tournament.row.showdown_id or "").profiles
    leaders = tournament.leaders()
    is_settled = all(leader.profile in finalists for leader in leaders)
    outcome = _prize_for(leaders) if is_settled else _prospect(tournament)
    return PreparedAction(
        f"Settles the showdown of {tournament.id} as it stands. {outcome}", carry_out
    )


@irreversible(ops.Cancel)
def cancel_tournament(arena: Arena, params: ops.Cancel) -> PreparedAction:
    tournament = undecided(arena, params.tournament_id)
    name, running = tournament.id, len(tournament.matches)
    leader = tournament.leaders()[:1]
    prize = _prize_for(leader) + _chosen_from(tournament, leader)
    if params.cheating:
        prize = "Nobody gets the prize."

    def say(cancel: str, void: str) -> str:
        voided = f", and {void} {_matches(running)}" if running else ""
        return f"{cancel} {name}{voided}. {prize}"

    def carry_out() -> Outcome:
        tournament.cancel(with_prize=not params.cheating)
        return Outcome(say("Cancelled", "voided"))

    return PreparedAction(say("Cancels", "voids"), carry_out)
