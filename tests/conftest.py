import signal

import pytest
import trio
import trio.testing

from tests.support.rig import open_rig
from tests.support.serving import Server


def _run_under_mock_clock(test, clock, instruments):
    return trio.run(test, clock=trio.testing.MockClock(autojump_threshold=0))


def pytest_collection_modifyitems(items):
    # pytest-trio uses a clock only if the test itself names it.
    for item in items:
        if "rig" in item.fixturenames:
            item.add_marker(pytest.mark.trio(run=_run_under_mock_clock), append=False)


@pytest.fixture(autouse=True, scope="session")
def state_home(tmp_path_factory):
    """No server that a test starts may write to the real home folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(autouse=True)
def stop_signals():
    """Programs inherit an ignored signal, and tests could then not stop them with it.

    A shell's background job ignores SIGINT, and a command that was stopped here ignores SIGHUP.
    """
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture
async def rig(tmp_path):
    """An arena under the mock clock, at the start of a Monday, with nothing scheduled."""
    async with open_rig(tmp_path / "data") as rig:
        yield rig


@pytest.fixture
def server(tmp_path):
    """A server process with nothing scheduled."""
    with Server(tmp_path) as server:
        yield server
