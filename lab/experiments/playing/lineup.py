"""Turns an experiment's contestants into the seats of a game."""

import random
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from attrs import frozen

from ....protocol.engine.draws import Draws
from ....protocol.engine.strategy import LazyDice, dice
from ...models import Endpoint, ModelError, Usage, open_model, price
from ...players.axelrod import axelrod_strategy
from ...players.command import open_command
from ...players.functions import function_player, player_of
from ...players.model import Replier
from ...players.modules import forget_sources
from ...players.player import BadPlayer
from ..database import Results
from ..planning.conditions import Condition, Contestant, Experiment
from ..planning.game_settings import chances
from ..planning.schedule import Fixture
from .budget import Meter
from .model_seats import remember_answers, seat_model
from .seats import Seat, Seats


@frozen
class Lineup:
    """Each seat has a player of its own. Only the connections to a model are shared."""

    experiment: Experiment
    results: Results
    models: dict[Endpoint, Replier]

    def seats(self, fixture: Fixture, repeat: int) -> Seats:
        """A seat for each contestant. One with a user's code or program still needs `start`."""
        seed_of, built_in = self.experiment.seed_of, fixture.condition.rules.strategies
        seats: Seats = {}
        for at, who in fixture.seats.items():
            entrant = who.entrant
            own_dice: Any = LazyDice(seed_of, "dice", repeat, at, who.name)
            strategy = None if entrant.function else built_in.get(entrant.strategy or "")
            seat = Seat(who, own_dice, strategy, pledged=entrant.pledge)
            if entrant.model:
                draws = Draws(seed_of("mask", repeat))
                seat_model(seat, at, fixture, draws, self.models[entrant.model])
                remember_answers(seat, self.results, fixture.shared_id(repeat))
            seats[at] = seat
        return seats


async def start(seat: Seat, condition: Condition, stack: AsyncExitStack) -> None:
    """Loads the seat's code, or runs its program until `stack` closes. Raises `BadPlayer`."""
    entrant, rules = seat.who.entrant, condition.rules
    dice.set(seat.dice)
    if entrant.command is not None:
        folder = Path(entrant.folder) if entrant.folder else None
        program = open_command(entrant.command, folder, entrant.confined)
        seat.player = await stack.enter_async_context(program)
    elif entrant.axelrod is not None:
        noise = chances(rules, condition.settings).get("flip_chance", 0)
        seat.strategy = axelrod_strategy(entrant.axelrod, rules, noise)
    elif entrant.function is not None:
        seat.player = player_of(entrant.function, entrant.strategy or "")
    elif entrant.strategy is not None:
        seat.player = function_player(entrant.strategy, rules.name, rules.strategies)


async def check_players(experiment: Experiment) -> None:
    """Starts each once, but no model. Raises `BadPlayer`, which names the one that is at fault."""
    forget_sources()
    checked: set[tuple[str, str]] = set()
    for condition in experiment.conditions:
        for who in condition.contestants:
            if (who.digest, condition.rules.name) not in checked:
                checked.add((who.digest, condition.rules.name))
                async with _blaming(who), AsyncExitStack() as stack:
                    await start(Seat(who, random.Random(0)), condition, stack)


@asynccontextmanager
async def open_lineup(
    experiment: Experiment,
    meter: Meter,
    needed: set[Contestant],
) -> AsyncGenerator[Lineup]:
    """Opens the models of `needed`, which makes no request. Raises `BadPlayer`."""
    async with AsyncExitStack() as stack:
        models: dict[Endpoint, Replier] = {}
        for who in sorted(needed, key=lambda who: who.name):
            if (endpoint := who.entrant.model) and endpoint not in models:
                async with _blaming(who):
                    model = await stack.enter_async_context(open_model(endpoint))
                    _check_priced(endpoint, meter)
                models[endpoint] = model.metered(meter)
        yield Lineup(experiment, meter.results, models)


def _check_priced(endpoint: Endpoint, meter: Meter) -> None:
    budget = meter.budget
    if budget.usd is not None and budget.tokens is None and price(endpoint, Usage(1, 1)) is None:
        raise BadPlayer(
            f"the price of {endpoint.name} is not known, so budget.usd cannot limit it. "
            "Give budget.tokens too."
        )


@asynccontextmanager
async def _blaming(who: Contestant) -> AsyncGenerator[None]:
    try:
        yield
    except (BadPlayer, ModelError) as error:
        raise BadPlayer(f"{who.name}: {error}") from None
