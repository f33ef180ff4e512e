import pytest

from anthill.lab.experiments.results import writing as results


@pytest.fixture(autouse=True)
def no_figures(request, monkeypatch):
    """Drawing takes longer than most of these experiments do."""
    if "figures" not in request.module.__name__:
        monkeypatch.setattr(results, "_write_figures", lambda summary, folder: {})
