import pytest


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("anthill.lab.models.model.FIRST_PAUSE_S", 0.01)
