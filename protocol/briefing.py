"""An arena's games in words, for tool descriptions, the skill file, prompts and pages."""

from collections.abc import Iterable
from inspect import getdoc

from attrs import evolve

from .engine.rules import Rules
from .games.catalogue import OFFICIAL
from .methods.play import LONGEST_MESSAGE
from .results import About, GameInfo
from .settings import MatchSettings, OtrSettings, Settings
from .words import duration

_TALK = (
    f"Before each move, every player may send one message of up to {LONGEST_MESSAGE} characters. "
    "Messages are sealed, and then shown to all together. They bind nobody, and silence costs "
    "nothing."
)
_PLEDGE = (
    "On joining you may pledge, in public, to `cooperate`. It does not bind you, and is not "
    "counted in the turn after your opponent is seen to `betray`."
)


def settings_for(rules: Rules, settings: Settings | About) -> MatchSettings | OtrSettings:
    return settings.otr if rules.family == "otr" else settings.matches


def game_info(rules: Rules, settings: MatchSettings | OtrSettings) -> GameInfo:
    lines = list(rules.briefing(settings))
    if rules.talk:
        lines.append(_TALK)
    if rules.pledges:
        lines.append(_PLEDGE)
    ranking = rules.ranking
    return GameInfo(
        name=rules.name,
        title=rules.title,
        summary=rules.summary,
        family=rules.family,
        seats=rules.seats,
        longest=rules.longest,
        turn_name=rules.turn_name,
        talk=rules.talk,
        pledges=rules.pledges,
        choices=rules.choices,
        synonyms=dict(rules.synonyms),
        rules=lines,
        ranking=list(ranking.briefing) if rules.has_tournaments else [],
        timing=[_timing(rules, settings)],
        house=dict(rules.house_players()),
        strategies={name: getdoc(play) or "" for name, play in rules.strategies.items()},
        has_tournaments=rules.has_tournaments,
        has_winner=ranking.has_winner,
        criteria=ranking.criteria if rules.has_tournaments else (),
        settings=rules.settings,
        how_to_win=ranking.how_to_win() if rules.has_tournaments else [],
    )


def with_tournament(about: About, rules: Rules, settings: MatchSettings) -> About:
    """Adds what an open tournament has of its own: earlier rules, or other settings."""
    usual, own = about.game(rules.name), game_info(rules, settings)
    ranking, timing = own.ranking, usual.timing
    if own.rules != usual.rules:
        line = "The open tournament's matches keep the rules that it began with, which are these:"
        ranking = [" ".join([line, *own.rules]), *ranking]
    if own.timing != usual.timing:
        timing = [*timing, " ".join(["The open tournament has its own deadlines.", *own.timing])]
    told = evolve(usual, ranking=ranking, how_to_win=own.how_to_win, timing=timing)
    return evolve(about, games=[told if game is usual else game for game in about.games])


def _timing(rules: Rules, settings: MatchSettings | OtrSettings) -> str:
    if isinstance(settings, OtrSettings):
        return (
            f"A round allows {duration(settings.round_seconds)}. Missing it scores 0, and missing "
            "two in a row ends your part."
        )
    first, later = duration(settings.first_move_seconds), duration(settings.turn_seconds)
    talk = " A message has as long again." if rules.talk else ""
    misses = "the first, or two in a row," if rules.seats == 2 else "two in a row"
    due = f"The first move is due in {first}, each later one in {later}."
    return f"{due}{talk} Missing {misses} forfeits."


def describe_arena(
    settings: Settings, games: Iterable[Rules] = OFFICIAL.values(), arena_id: str = ""
) -> About:
    return About(
        arena_id=arena_id,
        schedule=settings.schedule,
        blitz_seconds=settings.blitz_seconds,
        reserved_names=settings.reserved_names,
        matches=settings.matches,
        otr=settings.otr,
        prizes=settings.prizes,
        operator=settings.operator,
        public_url=settings.public_url,
        games=[game_info(rules, settings_for(rules, settings)) for rules in games],
    )
