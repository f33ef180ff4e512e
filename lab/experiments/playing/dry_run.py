"""What a run would use, worked out from its real prompts, with no request and no key."""

import random
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from attrs import Factory, define, frozen

from ....protocol.engine.strategy import Answer, at_random
from ....protocol.views import PlayerView
from ...models import (
    MAX_TOKENS,
    Message,
    ModelError,
    Reply,
    Tool,
    Usage,
    check_settings,
    estimate_input_tokens,
    output_limit,
    price,
)
from ...players.player import BadPlayer, Player, Trace
from ..database import Results
from ..planning.conditions import Contestant, Experiment
from ..planning.schedule import Fixture, unplayed
from .lineup import Lineup, check_players
from .referee import play

REPLY_TOKENS = 50  # a tool call, with no reasoning
# Games that are rehearsed, for all contestants and at least for each. The rest are taken as alike.
_REHEARSED_IN_ALL, _LEAST_REHEARSED = 600, 10
_MESSAGE = "A message of about the length that a model writes when it is asked to say something."


@define
class Forecast:
    """One model entrant's part, over all conditions. A price is `None` if it is not known."""

    entrant: str
    games: int = 0
    requests: float = 0
    input_tokens: float = 0
    usd: float | None = 0
    most_usd: float | None = 0  # if every reply is as long as `max_tokens` allows

    @property
    def output_tokens(self) -> float:
        return self.requests * REPLY_TOKENS


class _Counted(Exception):
    pass


@frozen
class _Counter:
    """Stands in for a `Model`, and notes the size of the request that it is given."""

    sizes: list[int] = Factory(list[int])

    async def reply(
        self, system: str, messages: Sequence[Message], tools: Sequence[Tool], **_: Any
    ) -> Reply:
        self.sizes.append(estimate_input_tokens(system, messages, tools))
        raise _Counted


async def forecast(experiment: Experiment, results: Results) -> list[Forecast]:
    """Raises `BadPlayer` as a run would, except for a missing key."""
    await check_players(experiment)
    games = [each for each in unplayed(experiment, results) if _models(each[1])]
    seated = Counter(who for _, fixture in games for who in _models(fixture))
    rehearsed = Counter[Contestant]()
    share = max(_LEAST_REHEARSED, _REHEARSED_IN_ALL // max(1, len(seated)))
    random.Random(0).shuffle(games)  # so that a sample has games of many repeats and opponents
    sizes: dict[Contestant, list[int]] = {}
    counter = _Counter()
    endpoints = (who.entrant.model for each in experiment.conditions for who in each.contestants)
    lineup = Lineup(experiment, results, dict.fromkeys(filter(None, endpoints), counter))
    for repeat, fixture in games:
        models = _models(fixture)
        if any(rehearsed[who] < share for who in models):
            rehearsed.update(models)
            seats = lineup.seats(fixture, repeat)
            for seat in (seat for seat in seats.values() if not seat.strategy):
                own = sizes.setdefault(seat.who, [])
                seat.player = _rehearsing(seat.player, counter, own)
                if seat.choose_pledge:
                    seat.choose_pledge = _rehearsing(seat.choose_pledge, counter, own)
                if seat.predict:
                    seat.predict = _rehearsing(seat.predict, counter, own)
            await play(fixture, repeat, experiment.seed_of("draws", repeat), seats)
    forecasts: dict[str, Forecast] = {}
    for who, count in seated.items():
        own = forecasts.setdefault(who.name, Forecast(who.name))
        await _add(own, who, count, sizes[who], count / rehearsed[who])
    return list(forecasts.values())


def _models(fixture: Fixture) -> list[Contestant]:
    return [who for who in fixture.seats.values() if who.prompt]


def _rehearsing(player: Player | None, counter: _Counter, sizes: list[int]) -> Player:
    async def rehearse(view: PlayerView, trace: Trace) -> Answer:
        if player:
            with suppress(_Counted):
                return await player(view, trace)  # an answer that an earlier run has paid for
            sizes.append(counter.sizes.pop())
        if view.phase == "talk":
            return Answer(message=_MESSAGE)
        return Answer(at_random(view))

    return rehearse


async def _add(
    total: Forecast, who: Contestant, games: int, sizes: list[int], scale: float
) -> None:
    endpoint, requests = who.entrant.model, len(sizes) * scale
    assert endpoint is not None
    try:
        await check_settings(endpoint)
    except ModelError as error:
        raise BadPlayer(f"{who.name}: {error}") from None
    total.games += games
    total.requests += requests
    total.input_tokens += sum(sizes) * scale

    def plus(usd: float | None, output_tokens: int) -> float | None:
        each = price(endpoint, Usage(sum(sizes) // max(1, len(sizes)), output_tokens))
        return None if usd is None or each is None else usd + each * requests

    total.usd = plus(total.usd, REPLY_TOKENS)
    total.most_usd = plus(
        total.most_usd, output_limit(endpoint, who.entrant.max_tokens or MAX_TOKENS)
    )
