import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server.pages.scenes import SETTINGS
from tests.support.programs import need
from tests.support.serving import Server

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    chromium = need("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    """A tab whose clock a test can move. A script's error or a breach of policy fails the test."""
    page, faults = browser.new_page(reduced_motion="reduce"), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.clock.install()
    yield page
    page.close()
    assert faults == []


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    """A server that the tests of one file share."""
    with Server(tmp_path_factory.mktemp("arena"), SETTINGS) as server:
        yield server
