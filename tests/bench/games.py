"""Each kind of game, as fast as the server can, with the default limits on."""

from contextlib import contextmanager

from attrs import frozen

from anthill.protocol.plugins.loading import SHIPPED
from tests.bench import arenas, report
from tests.bench.load import Load
from tests.bench.processes import Meter, scratch_folder

CHICKEN = """
name = "{name}"
title = "Chicken"
summary = "Two drivers head for each other."
turns = [8, 12]
choices = ["swerve", "straight"]
talk = {talk}

[payoffs]
swerve = {{ swerve = 3, straight = 1 }}
straight = {{ swerve = 4, straight = 0 }}
"""
GAME_FILES = {"chicken": "false", "chicken-talk": "true"}
LENGTHS = {"chicken-short": 10, "chicken-long": 1000}
# Agents that never think would pass a socket's limit on requests.
EXEMPT = '[limits]\nexempt_networks = ["127.0.0.0/8"]\n'
COLUMNS = {
    "answer_us": "CPU µs per answer",
    "game_us": "CPU µs per game",
    "answers_per_second": "answers a second",
    "busy": "server busy %",
}


@frozen
class Case:
    game: str
    family: str
    seats: int


CASES = {
    "Trust Game": Case("trust", "arena", 2),
    "solo": Case("solo", "otr", 1),
    "colony": Case("colony", "otr", 5),
    "a TOML game": Case("chicken", "arena", 2),
    "the same with talk": Case("chicken-talk", "arena", 2),
}


@contextmanager
def serve_every_game(more_settings="", shipped=SHIPPED, **options):
    with scratch_folder() as folder:
        for name, talk in GAME_FILES.items():
            (folder / f"{name}.toml").write_text(CHICKEN.format(name=name, talk=talk))
        for name, turns in LENGTHS.items():
            chicken = CHICKEN.format(name=name, talk="false")
            (folder / f"{name}.toml").write_text(chicken.replace("[8, 12]", str(turns)))
        files = [*shipped, *(f"{name}.toml" for name in GAME_FILES | LENGTHS)]
        settings = f'schedule = "manual"\ngames = {files}\n{more_settings}'
        with arenas.serve(folder, settings=settings, **options) as server:
            yield server.wait_for_url()


def measure(case, plan):
    with serve_every_game() as server, Load("games", server.url) as load:
        load.do("connect", players=plan.size(1000, 200), game=case.game, family=case.family)
        load.play(plan.size(2, 0.2))
        with Meter(server) as meter:
            played = load.play(plan.size(4, 0.5))
    cpu = meter.cpu[server]
    return {
        "answer_us": 1e6 * cpu / played["moves"],
        "game_us": 1e6 * cpu * case.seats / played["seats"],
        "answers_per_second": played["moves"] / meter.seconds,
        "busy": 100 * cpu / meter.seconds,
    }


def main(plan):
    report.heading(
        "Each kind of game",
        f"{plan.size(1000, 200):,} agents play unranked games, four from each network, with the "
        "default limits on. An answer is a move or a message. Its CPU time is all of the "
        "server's, joins and records included.",
    )
    figures = plan.repeat(lambda title: measure(CASES[title], plan), CASES, rounds=3)
    rows = [[title, *map(own.get, COLUMNS)] for title, own in figures.items()]
    report.table(["game", *COLUMNS.values()], rows)
    return True
