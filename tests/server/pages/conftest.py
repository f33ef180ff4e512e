import subprocess
from itertools import count

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server.pages.clock import PATIENCE_SECONDS, TRACK_CALLS
from tests.server.pages.scenes import SETTINGS
from tests.support import seeded
from tests.support.programs import need
from tests.support.serving import Server

expect.set_options(timeout=1000 * PATIENCE_SECONDS)
_tabs = count()


@pytest.fixture(scope="package")
def browser():
    chromium = need("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def open_page(browser):
    """Opens a visitor's tab, whose clock a test can move.

    A script's error or a breach of policy fails the test.
    """
    pages, faults = [], []

    def open_one():
        pages.append(page := browser.new_page(reduced_motion="reduce"))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda log: "Content Security" in log.text and faults.append(log.text))
        page.clock.install()
        # Polling then has no jitter, and no two tabs draw the same name for a guest.
        page.add_init_script(f"Math.random = () => {0.5 + next(_tabs) / 100_000}")
        page.add_init_script(TRACK_CALLS)
        return page

    yield open_one
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture
def in_background(tmp_path):
    """Runs a pasted command in a shell that has no environment activated."""
    bare, started = {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path)}, []

    def run(pasted):
        options = {"env": bare, "cwd": tmp_path, "stdout": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(f"exec {pasted}", shell=True, **options))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    """A server that the tests of one file share."""
    with Server(tmp_path_factory.mktemp("arena"), SETTINGS, command=seeded.COMMAND) as server:
        yield server
