"""`anthill`, with a bug: the step that pauses the arena crashes."""

from anthill.actors.timekeeper import Timekeeper
from anthill.server.cli import main


def crash(*_):
    raise RuntimeError("a crash for the benchmark")


Timekeeper.set_paused = crash
main()
