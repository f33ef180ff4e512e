"""What a serving process sets up for itself: logs, limits and signals."""

import logging
import resource
import signal
import traceback

from pythonjsonlogger.json import JsonFormatter

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_MOST_DESCRIPTORS = 2**20


def log_as_json(level: int) -> None:
    handler = logging.StreamHandler()
    names = {"levelname": "level", "name": "logger", "message": "event"}
    handler.setFormatter(JsonFormatter(list(names), rename_fields=names, timestamp="time"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("anthill").setLevel(level)
    # Python 3.15 imports what this needs at first use, which fails once descriptors have run out.
    traceback.format_stack()


def allow_many_sockets() -> None:
    """Raise the limit on descriptors as far as the system lets us."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS calls its hard limit unlimited, and refuses anything above kern.maxfilesperproc.
    wanted = _MOST_DESCRIPTORS if hard == resource.RLIM_INFINITY else hard
    while soft != resource.RLIM_INFINITY and wanted > soft:
        try:
            return resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        except (ValueError, OSError):
            wanted = wanted * 7 // 8
