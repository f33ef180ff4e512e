"""A game's rules may be anyone's code. What they raise is logged, and harms only that game."""

import logging
from collections.abc import Callable
from typing import TypeVar

from ...protocol.games.catalogue import UnknownRules
from ...protocol.plugins.watchdog import Stuck

logger = logging.getLogger(__name__)
T = TypeVar("T")
# Code that calls `sys.exit`, or that the watchdog stops, must not end the server either.
FAULTS = (Exception, SystemExit, Stuck)


def log_fault(consequence: str, error: BaseException, **facts: str) -> None:
    facts["cause"] = f"{type(error).__name__}: {error}"
    if isinstance(error, UnknownRules):
        logger.warning("a game's rules are missing, so %s", consequence, extra=facts)
    else:
        logger.error("a game's rules failed, so %s", consequence, exc_info=error, extra=facts)


def or_default(ask: Callable[[], T], default: T, game: str) -> T:
    """What `ask` returns, or `default` if a game's ranking fails and no one match is to blame."""
    try:
        return ask()
    except FAULTS as error:
        log_fault("a default is used", error, game=game)
        return default
