"""What a serving process sets up for itself: logs, limits and signals."""

import logging
import resource
import signal
import traceback
from contextlib import suppress

from pythonjsonlogger.json import JsonFormatter

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def log_as_json(level: int) -> None:
    handler = logging.StreamHandler()
    names = {"levelname": "level", "name": "logger", "message": "event"}
    handler.setFormatter(JsonFormatter(list(names), rename_fields=names, timestamp="time"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("anthill").setLevel(level)
    # Python 3.15 imports what this needs at first use, which fails once descriptors have run out.
    traceback.format_stack()


def allow_many_sockets() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):  # macOS calls its hard limit unlimited, and refuses that
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
