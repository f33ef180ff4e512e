"""An arena's games in words, for tool descriptions, the skill file, prompts and pages."""

from collections.abc import Iterable
from inspect import getdoc

from attrs import evolve

from .engine.rules import Rules
from .families import family_of
from .games.catalogue import OFFICIAL
from .methods.play import LONGEST_MESSAGE
from .results import About, GameInfo
from .settings import GameSettings, MatchSettings, Settings

_TALK = (
    f"Before each move, every player may send one message of up to {LONGEST_MESSAGE} characters. "
    "Messages are sealed, and then shown to all together. They bind nobody, and silence costs "
    "nothing."
)
_PRIVATE_TALK = _TALK.replace("every player", "a player that others hear").replace(
    "to all together", "together to those who hear them"
)
_SECRET_TURNS = "A missed turn does not count toward that if it is a secret who was asked in it."


def settings_for(rules: Rules, settings: Settings | About) -> GameSettings:
    return family_of(rules.name).settings(settings)


def game_info(rules: Rules, settings: GameSettings) -> GameInfo:
    lines = list(rules.briefing(settings))
    family, has_secret_turns = family_of(rules.name), "is_secret_turn" in rules.own_methods
    if rules.talk:
        lines.append(
            _PRIVATE_TALK if has_secret_turns or "who_hears" in rules.own_methods else _TALK
        )
    if rules.pledge_terms:
        lines.append(rules.pledge_terms)
    timing = family.timing(settings, rules.seats, rules.talk)
    ranking = rules.ranking
    return GameInfo(
        name=rules.name,
        title=rules.title,
        summary=rules.summary,
        family=family.name,
        seats=rules.seats,
        longest=rules.longest,
        turn_name=rules.turn_name,
        talk=rules.talk,
        pledges=rules.pledges,
        choices=rules.choices,
        synonyms=dict(rules.synonyms),
        rules=lines,
        ranking=list(ranking.briefing) if rules.has_tournaments else [],
        timing=[f"{timing} {_SECRET_TURNS}" if has_secret_turns else timing],
        house=dict(rules.house_players()),
        strategies={name: getdoc(play) or "" for name, play in rules.strategies.items()},
        has_tournaments=rules.has_tournaments,
        has_winner=ranking.has_winner,
        criteria=ranking.criteria if rules.has_tournaments else (),
        settings=rules.settings,
        measures=dict(rules.measures),
        points_note=rules.points_note,
        has_secret_roles="who_sees_role" in rules.own_methods,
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
