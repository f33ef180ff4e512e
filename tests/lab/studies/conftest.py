import pytest
import trio

from tests.lab.studies.lab import Lab, StudiedModel, toolchain
from tests.support.programs import need


async def skip_self_test(_image):
    return []


async def known_version(_image):
    return await trio.to_thread.run_sync(lambda: toolchain().python_version)


@pytest.fixture
def lab(tmp_path, monkeypatch):
    need("bwrap")
    monkeypatch.setattr("anthill.lab.models.model.FIRST_PAUSE_S", 0.01)
    # For speed, and only in this process: `lab.command` does all of this in full.
    monkeypatch.setattr("anthill.lab.studies.preflight.self_test", skip_self_test)
    monkeypatch.setattr("anthill.lab.studies.preflight.python_version", known_version)
    monkeypatch.setattr("anthill.lab.studies.freezing.frozen._LAYERS", ())
    with StudiedModel() as server:
        yield Lab(tmp_path, server)
