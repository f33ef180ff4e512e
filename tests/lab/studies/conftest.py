import pytest

from tests.lab.studies.lab import Lab
from tests.support.programs import need
from tests.support.scripted_model import ScriptedModel, in_turn


async def skip_self_test(_image):
    return []


@pytest.fixture
def lab(tmp_path, monkeypatch):
    need("bwrap")
    monkeypatch.setattr("anthill.lab.models.model.FIRST_PAUSE_S", 0.01)
    # For speed, and only in this process: `lab.command` does both in full.
    monkeypatch.setattr("anthill.lab.studies.preflight.self_test", skip_self_test)
    monkeypatch.setattr("anthill.lab.studies.frozen._LAYERS", ())
    with ScriptedModel(in_turn()) as server:
        yield Lab(tmp_path, server)
