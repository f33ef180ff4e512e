"""One run of an experiment in its results folder: what the command and `run_experiment` share."""

from collections.abc import Callable, Generator
from contextlib import chdir, contextmanager
from pathlib import Path

import trio
from attrs import frozen

from .database import Results, open_results
from .migration import migrate
from .planning.conditions import Contestant, Experiment
from .planning.provenance import changes_since, edited_files, provenance_of
from .planning.schedule import save_seatings, schedule, unplayed
from .playing.budget import Meter
from .playing.lineup import check_players
from .playing.runner import play_games
from .results.report import counted

Tell = Callable[[str], object]  # is given a sentence for the user


@frozen
class Run:
    experiment: Experiment
    results: Results
    tell: Tell
    games: int  # in the whole experiment
    to_play: int
    _needed: set[Contestant]  # who plays in those

    async def check(self) -> None:
        """Starts each entrant that is no model, if there is a game to play. Raises `BadPlayer`."""
        if self.to_play:
            await check_players(self.experiment)

    async def play(self, on_saved: Callable[[int], object] = lambda games: None) -> None:
        """Plays what is missing. Raises `BadPlayer` before any game, and `BrokenRules`."""
        troubled: set[str] = set()

        def warn_once(model: str, reason: str) -> None:
            """Warns at once, as a server that is down would otherwise look like a slow one."""
            if model not in troubled:
                troubled.add(model)
                self.tell(f"A request to {model} failed, and is being repeated: {reason}")

        await play_games(self.experiment, self.results, self._needed, on_saved, warn_once)
        for path in edited_files(self.experiment):
            self.tell(f"{path} changed during this run, so the next run plays its games again.")

    def why_missing(self, games: int) -> str:
        left = f"left {counted(games, 'game')} unplayed"
        if Meter(self.experiment.plan.budget, self.results).is_spent:
            return f"The budget is spent, which {left}. Raise it and run the same command again."
        return f"Outages {left}. Run the same command again to play them."


@contextmanager
def open_run(
    experiment: Experiment, folder: Path, tell: Tell, trial: bool = False
) -> Generator[Run]:
    """Makes the plan's folder the working one. A `trial` leaves the results folder as it is.

    `folder` is absolute. Raises `ResultsError`.
    """
    with open_results(folder, trial) as results, chdir(experiment.file.parent):
        if taken := trio.run(migrate, experiment, results, folder, trial):
            tell(f"Took over {counted(taken, 'model game')} from an earlier release.")
        earlier = results.last_run()
        for what in changes_since(earlier, experiment) if earlier else ():
            tell(f"{what} has changed, so the last run's games with it no longer count.")
        results.put_run(provenance_of(experiment))
        save_seatings(experiment, results)
        results.commit()
        repeats = schedule(experiment, results)
        games = sum(len({fixture.key for fixture in fixtures}) for _, fixtures in repeats)
        to_play, needed = 0, set[Contestant]()
        for _, fixture in unplayed(experiment, results):
            to_play += 1
            needed.update(fixture.seats.values())
        yield Run(experiment, results, tell, games, to_play, needed)
