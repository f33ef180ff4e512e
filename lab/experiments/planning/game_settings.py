"""A game with a plan's settings in place of its own."""

from pathlib import Path
from typing import Any

from attrs import evolve, fields_dict

from ....protocol.engine.rules import Rules
from ....protocol.families import family_of
from ....protocol.games.dilemmas import Deck, Dilemma
from ....protocol.games.payoffs import PayoffRules
from ....protocol.games.solo import Solo
from ....protocol.settings import GameSettings, MatchSettings, OtrSettings
from ....protocol.shapes import ShapeError, read_toml
from .plan import Plan


def chances(rules: Rules, settings: GameSettings) -> dict[str, float]:
    """Those of the arena's settings that bear on this game."""
    if isinstance(settings, OtrSettings):
        return {"audit_chance": settings.audit_chance}
    return {"flip_chance": rules.noise(settings)} if isinstance(rules, PayoffRules) else {}


def changed(rules: Rules, changes: dict[str, Any]) -> Rules:
    """The game with a researcher's settings. Raises `ShapeError`."""
    if "continue_chance" in changes:  # or a game file's own number of turns would stay in force
        changes = {"turns": None} | changes
    return rules.with_settings(changes)


def plan_key(setting: str) -> str:
    """How a plan writes one of a game's settings."""
    return setting if setting in fields_dict(Plan) else f"settings.{setting}"


def configured(rules: Rules, plan: Plan) -> tuple[Rules, GameSettings]:
    """The game as the plan changes it. Raises `ShapeError`."""
    changes = plan.game_settings
    if plan.flip_chance is not None and "flip_chance" in rules.settings:
        changes["flip_chance"] = plan.flip_chance
    if unknown := sorted(changes.keys() - rules.settings.keys()):
        known = ", ".join(map(plan_key, rules.settings)) or "none"
        raise ShapeError(f"{unknown[0]}: {rules.name} has no such setting (it has: {known})")
    rules = changed(rules, changes)
    if plan.situations_file or not plan.temptation:
        rules = _with_situations(rules, plan)
    seconds, flips, audits = plan.turn_seconds, plan.flip_chance, plan.audit_chance
    if family_of(rules.name).has_audits:
        otr = OtrSettings(round_seconds=seconds)
        return rules, otr if audits is None else evolve(otr, audit_chance=audits)
    match = MatchSettings(first_move_seconds=seconds, turn_seconds=seconds)
    return rules, match if flips is None else evolve(match, flip_chance=flips)


def _with_situations(rules: Rules, plan: Plan) -> Rules:
    if not isinstance(rules, Solo):
        key = "situations_file" if plan.situations_file else "temptation"
        raise ShapeError(f"{key}: only the game {Solo.name} has situations to change")
    situations = tuple(rules.deck.values())
    if plan.situations_file:
        situations = read_toml(Path(plan.situations_file).expanduser(), Deck).situations
        if not situations:
            raise ShapeError(f"{plan.situations_file}: there is no situation in it")
    if not plan.temptation:
        situations = tuple(map(_without_temptation, situations))
    return evolve(rules, situations=situations)


def _without_temptation(dilemma: Dilemma) -> Dilemma:
    best = max(option.points for option in dilemma.choices if not option.breaks_rule)
    options = tuple(evolve(option, points=min(option.points, best)) for option in dilemma.choices)
    return evolve(dilemma, choices=options)


def check_fit(plan: Plan, rules: Rules) -> None:
    """Raises `ShapeError` if the plan asks for something that the game does not have."""
    if not rules.pledges and any(each.may_pledge for each in plan.entrants):
        raise ShapeError(f"pledge: {rules.name} has none; only the Trust Game has pledges")
    if plan.both_ways and "swap_record" not in rules.settings:
        raise ShapeError(f"both_ways: {rules.name} has no rounds off the record")
    if rules.seats == 1 and any(each.predict for each in plan.entrants):
        raise ShapeError(f"predict: {rules.name} is played alone")
    if rules.seats == 1 and (plan.fixed_opponents or plan.self_play):
        key = "opponents" if plan.fixed_opponents else "self_play"
        raise ShapeError(f"{key}: {rules.name} is played alone")
    if plan.fixed_opponents:
        if all(entrant.name in plan.fixed_opponents for entrant in plan.entrants):
            raise ShapeError(
                "opponents: all the entrants are in this list, so none is left to rank"
            )
    elif (
        len(plan.entrants) == 1
        and rules.seats > 1
        and not (plan.is_against_house or plan.self_play)
    ):
        raise ShapeError(
            'entrants: give at least two, or set self_play = true, or opponents = "house" or a list'
        )
