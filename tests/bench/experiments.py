"""`anthill tournament` beside Axelrod: games for each CPU second, memory, and a model's request.

Each case runs in a process of its own, as `python -m tests.bench.experiments CASE ...`.
"""

import contextlib
import importlib
import json
import re
import subprocess
import sys
import tempfile
import time
from itertools import permutations
from pathlib import Path

# The same six strategies, by our names and by Axelrod's.
STRATEGIES = {
    "tit-for-tat": "TitForTat",
    "generous-tit-for-tat": "GTFT",
    "pavlov": "WinStayLoseShift",
    "grim": "Grudger",
    "random": "Random",
    "always-betray": "Defector",
}
GAMES_IN_A_REPEAT, TURNS, AT_ONCE = 30, 10, 64
EVERY_FILE, NO_TURNS, AXELROD = "ours, every file", "ours, no turn files", "Axelrod, with its CSV"


def ours(folder, keys, *options):
    from anthill.server.cli.tournament import command

    importlib.import_module("anthill.lab.experiments.results.figures")
    (folder / "plan.toml").write_text(f"turns = {TURNS}\n{keys}")
    return lambda: command.main([str(folder / "plan.toml"), *options], standalone_mode=False)


def scripted(folder, repeats, *options):
    entrants = "".join(f'[[entrants]]\nname = "{it}"\nstrategy = "{it}"\n' for it in STRATEGIES)
    return ours(folder, f"repeats = {repeats}\n{entrants}", *options)


def axelrod(folder, repeats):
    import axelrod

    players = [getattr(axelrod, name)() for name in STRATEGIES.values()]
    edges = list(permutations(range(len(players)), 2))
    tournament = axelrod.Tournament(
        players, turns=TURNS, noise=0.05, repetitions=int(repeats), edges=edges, seed=0
    )
    return lambda: tournament.play(filename=str(folder / "games.csv"), progress_bar=False)


def with_model(folder, repeats, url):
    """Its figures take the same time for any number of requests, so the caller takes two sizes."""
    model = f'model = {{ api = "openai", name = "m", base_url = "{url}" }}'
    keys = f'repeats = {repeats}\nparallel = {AT_ONCE}\nopponents = "house"\n'
    return ours(folder, f'{keys}[[entrants]]\nname = "Model"\n{model}\n')


def bare_requests(folder, repeats, url):
    """The same number of requests, of about the same size, with no game around them."""
    import trio

    from anthill.lab.models import Endpoint, Prompt, open_model
    from anthill.lab.players.questions import choice_question

    tool, left = choice_question(["cooperate", "betray"]).tool, iter(range(int(repeats) * TURNS))

    async def ask(model):
        for _ in left:
            await model.reply("rules " * 150, [Prompt("turn " * 80)], [tool], max_tokens=4096)

    async def ask_all():
        async with open_model(Endpoint("openai", "m", url)) as model, trio.open_nursery() as tasks:
            for _ in range(AT_ONCE):
                tasks.start_soon(ask, model)

    return lambda: trio.run(ask_all)


def run_case(name, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        work = globals()[name](Path(folder), *arguments)
        started = time.process_time()
        with contextlib.redirect_stdout(sys.stderr):
            work()
        whole = time.process_time()
    # Not `ru_maxrss`, which starts from the size of the process that started this one.
    megabytes = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
    print(json.dumps({"work": whole - started, "whole": whole, "megabytes": megabytes}))


def measured(case, *arguments):
    command = [sys.executable, "-m", __name__, case.__name__, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def main(plan):
    # Not at the top, where each case's process would pay for them.
    from tests.bench.report import Target, heading, table, verdicts
    from tests.support.scripted_model import ScriptedModel, call

    repeats = plan.size(500, 20)
    games = repeats * GAMES_IN_A_REPEAT
    cases = {
        EVERY_FILE: (scripted, repeats),
        NO_TURNS: (scripted, repeats, "--no-turns"),
        AXELROD: (axelrod, repeats),
    }

    def speed(name):
        used = measured(*cases[name])
        return {key: games / used[key] for key in ("work", "whole")} | {"mb": used["megabytes"]}

    def request_ms(case):
        """The cost of the further requests in a larger run, which leaves out all fixed costs."""
        few, many = AT_ONCE, AT_ONCE * plan.size(6, 2)
        with ScriptedModel(lambda request: call("move", choice="cooperate")) as model:
            url = model.endpoint("openai").base_url
            less, more = (measured(globals()[case], size, url)["work"] for size in (few, many))
            assert len(model.requests) == (few + many) * TURNS
        return {"ms": 1000 * (more - less) / ((many - few) * TURNS)}

    heading(
        "Experiments",
        f"{games:,} Trust games of {TURNS} turns with 5% noise, between six strategies in both "
        "orders, through to the results. Games for each CPU second, without imports and with them.",
    )
    speeds = plan.repeat(speed, list(cases), 3)
    rows = [[name, own["work"], own["whole"], own["mb"]] for name, own in speeds.items()]
    table(["what", "without imports", "whole process", "peak MB"], rows)
    requests = plan.repeat(request_ms, ["with_model", "bare_requests"], 3)
    in_a_game, bare = (own["ms"].median for own in requests.values())
    larger = measured(scripted, 10 * repeats)["megabytes"] / speeds[EVERY_FILE]["mb"].median

    def lead(name):
        return speeds[name]["work"].median / speeds[AXELROD]["work"].median

    return verdicts(
        [
            Target("games a CPU second with every file, ours ÷ Axelrod", lead(EVERY_FILE), least=1),
            Target("the same without the turn files", lead(NO_TURNS), least=2),
            Target("peak memory at ten times the games, ÷ that above", larger, most=1.1),
            Target("CPU ms for a bare request to a model", bare),
            Target(f"CPU ms that the runner adds, at {AT_ONCE} games", in_a_game - bare, most=5),
        ]
    )


if __name__ == "__main__":
    run_case(*sys.argv[1:])
