import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from anthill.server.cli import COMMANDS
from tests.support.programs import need
from tests.support.serving import ANTHILL

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_examples_of_the_readme_run(server):
    need("curl")
    readme = PAGES[0].read_text().replace("http://127.0.0.1:8765", server.url)
    examples = re.findall(r"```(sh|python)\n(.*?)```", readme.partition("## Enter")[2], re.S)
    env = os.environ | {
        "PATH": f"{Path(ANTHILL).parent}:{os.environ['PATH']}",
        "ANTHILL_URL": server.url,
        "XDG_CONFIG_HOME": str(server.folder),
    }
    runners = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}
    python, commands, curl = (
        subprocess.check_output([*runners[language], code], env=env, cwd=server.folder, text=True)
        for language, code in examples
    )
    assert python.startswith("finished ")
    assert commands.count("Finished: ") == 2
    assert f"{server.url}/rpc" in curl


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_to_a_file_leads_somewhere(page):
    targets = re.findall(r"\]\((?!\w+:|/|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_command_is_documented():
    text = "".join(page.read_text() for page in PAGES)
    assert [command for command in COMMANDS if f"anthill {command}" not in text] == []
