import signal

import pytest
import trio
import trio.testing

from tests.support.rig import open_rig
from tests.support.serving import Server

# A shell's background job ignores Ctrl-C, and so would the programs that tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)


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
