"""What the tests of the client, the players and the research commands share."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from anthill.server.cli import main
from tests.support.serving import MANUAL, Server

NO_FLIPS = MANUAL + "[matches]\nflip_chance = 0\n"


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    """One server for a whole module, with no flips. Tests must use different names on it."""
    config = f'games = ["stag-hunt", "public-goods", "ultimatum"]\n{NO_FLIPS}'
    with Server(tmp_path_factory.mktemp("arena"), config) as server:
        yield server


def examples(page, language):
    text = (Path(__file__).parents[2] / "docs" / page).read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def invoke(*arguments):
    """Run an `anthill` command in this process, which is quicker. A traceback fails the test."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def open_turn(request):
    """The turn that a scripted model is asked."""
    return int(re.search(r"(\d+) is open", request.prompts[0])[1])


def script(path, text):
    path.write_text(text)
    path.chmod(0o755)
