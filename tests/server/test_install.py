"""Installed away from the checkout, the demo's own command joins in and finishes a match."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.programs import need
from tests.support.serving import Server

ROOT = Path(__file__).parents[2]
LAYERS = ("protocol", "store", "actors", "server", "lab")


def run(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


@pytest.fixture
def source(tmp_path):
    """A copy of the project's files, so that a build leaves nothing in the checkout."""
    listed = run(need("git"), "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.splitlines():
        if (ROOT / name).exists():
            (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tmp_path / "source" / name)
    return tmp_path / "source"


def play_the_demo(requirement, folder):
    """With none of the extras installed."""
    run(sys.executable, "-m", "venv", folder / "a venv")
    scripts = folder / "a venv" / "bin"
    run(scripts / "python", "-m", "pip", "install", "--quiet", "--no-compile", requirement)
    with Server(folder / "elsewhere", "", "--demo", command=[scripts / "anthill"]) as server:
        pasted = next(line for line in server.process.stdout if " play " in line)
        bare = {"PATH": "/usr/bin:/bin", "HOME": str(folder)}
        told = run(pasted.replace("--pace 2", "--pace 0"), shell=True, env=bare, cwd=folder)
        assert "Finished: " in told
        assert "Anthill" in server.get("/arena")


@pytest.mark.timeout(400)
def test_the_wheel_holds_every_file_and_runs_the_demo(source, tmp_path):
    shipped = {
        f"anthill/{file.relative_to(source)}"
        for layer in LAYERS
        for file in (source / layer).rglob("*")
        if file.is_file()
    }
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, source)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == shipped
    play_the_demo(wheel, tmp_path)


@pytest.mark.heavy
@pytest.mark.timeout(400)
def test_a_git_url_runs_the_demo(tmp_path):
    play_the_demo(f"git+{ROOT.as_uri()}", tmp_path)
