import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from anthill.protocol.plugins.loading import BadGame, load_game
from anthill.server.cli import COMMANDS
from tests.support.programs import need
from tests.support.serving import ANTHILL, Server

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def shell_of(server):
    return os.environ | {
        "PATH": f"{Path(ANTHILL).parent}:{os.environ['PATH']}",
        "ANTHILL_URL": server.url,
        "XDG_CONFIG_HOME": str(server.folder),
    }


def test_the_examples_of_the_readme_run(server):
    need("curl")
    readme = PAGES[0].read_text().replace("http://127.0.0.1:8765", server.url)
    examples = re.findall(r"```(sh|python)\n(.*?)```", readme.partition("## Enter")[2], re.S)
    env = shell_of(server)
    runners = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}
    python, commands, curl = (
        subprocess.check_output([*runners[language], code], env=env, cwd=server.folder, text=True)
        for language, code in examples
    )
    assert python.startswith("finished ")
    assert commands.count("Finished: ") == 2
    assert f"{server.url}/rpc" in curl


def test_the_tutorial_on_adding_a_game_runs(tmp_path):
    text = (ROOT / "docs/add-a-game.md").read_text()
    files = re.findall(r"`(\w+\.(?:toml|py))`[:.][^`]*```(?:toml|python)\n(.*?)```", text, re.S)
    assert [name for name, _ in files] == ["haggle.toml", "haggle.py", "secret.py", "arena.toml"]
    for name, content in files:
        start = files[1][1].removesuffix("GAME = Haggle()\n") if name == "secret.py" else ""
        (tmp_path / name).write_text(start + content)
    secret = (tmp_path / "secret.py").read_text()
    (tmp_path / "leaky.py").write_text(secret.replace("def result_facts", "def unused"))
    with pytest.raises(BadGame, match=r"hidden move of turn \d\. For the public, entry\.text is"):
        load_game("leaky.py", tmp_path)
    commands = "".join(re.findall(r"```sh\n(.*?)```", text, re.S))
    with Server(tmp_path, files[-1][1]) as server:
        (tmp_path / "anthill-data").symlink_to(server.data)
        told = subprocess.check_output(["sh", "-ec", commands], env=shell_of(server), cwd=tmp_path)
        assert (told.count(b"passed 200 games"), told.count(b"Finished: ")) == (3, 2)
        assert [each["game"] for each in server.rpc("lobby")["tournaments"]] == ["open-haggle"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_to_a_file_leads_somewhere(page):
    targets = re.findall(r"\]\((?!\w+:|/|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_command_is_documented():
    text = "".join(page.read_text() for page in PAGES)
    assert [command for command in COMMANDS if f"anthill {command}" not in text] == []
