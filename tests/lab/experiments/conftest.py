import pytest

from anthill.lab.experiments.planning import conditions
from anthill.lab.experiments.results import writing as results


@pytest.fixture(autouse=True)
def no_figures(request, monkeypatch):
    """Drawing takes longer than most of these experiments do."""
    if "figures" not in request.module.__name__:
        monkeypatch.setattr(results, "_write_figures", lambda summary, folder: {})


@pytest.fixture(autouse=True)
def no_restart_check(request, monkeypatch):
    """It starts a process for each Python game. One test is about it."""
    if "follow_from_the_seed" not in request.node.name:
        monkeypatch.setattr(conditions, "check_restarts", lambda rules, source: None)
