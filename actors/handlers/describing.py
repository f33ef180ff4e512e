"""The arena's settings, and the rules of its games in words."""

from functools import partial

from attrs import evolve

from ...protocol import results
from ...protocol.briefing import game_info, with_tournament
from ...protocol.engine.missing import MissingRules
from ...protocol.methods import watch
from ..arena import Arena
from ..base.faults import or_default
from .registry import answers


@answers(watch.About)
def show_about(arena: Arena, _: watch.About) -> results.About:
    about = arena.about
    for tournament in arena.tournaments.open_now():
        rules, settings = tournament.rules, tournament.settings.matches
        about = or_default(partial(with_tournament, about, rules, settings), about, rules.name)
    return about


@answers(watch.GameRules)
def show_game_rules(arena: Arena, params: watch.GameRules) -> results.GameInfo:
    game = arena.games.find(params.game_id).game
    setup = game.setup
    stand_in = game_info(MissingRules(setup.game, len(setup.seats)), setup.settings)
    info = or_default(lambda: game_info(game.rules, setup.settings), stand_in, setup.game)
    if info is stand_in or isinstance(game.rules, MissingRules):
        summary = "This arena no longer has the rules that this game was played under."
        info = evolve(info, summary=summary, rules=[])
    # The game's own settings are stored with it, even if the code that reads them is gone.
    return evolve(info, settings=setup.rules.settings) if setup.rules else info
