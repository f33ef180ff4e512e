import pytest

from tests.actors.study.lab import Lab
from tests.programs import need
from tests.scripted_model import ScriptedModel, in_turn


@pytest.fixture
def lab(tmp_path, monkeypatch):
    need("bwrap")
    monkeypatch.setattr("anthill.actors.models.model.FIRST_PAUSE_S", 0.01)
    with ScriptedModel(in_turn()) as server:
        yield Lab(tmp_path, server)
