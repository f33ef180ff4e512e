"""Pythons and packages that the contenders need, installed in the cache on first use."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

from tests.bench.processes import CACHE

SECOND = os.environ.get("ANTHILL_BENCH_PYTHON")
PROJECT = Path(__file__).parents[2]


def version_of(python):
    return subprocess.check_output([python, "--version"], text=True).split()[1]


def _cached(name, depends_on, install):
    """A folder that `install` has filled. Another is made when `depends_on` changes."""
    folder = CACHE / f"{name}-{hashlib.sha256(repr(depends_on).encode()).hexdigest()[:12]}"
    if not (folder / ".installed").exists():
        install(folder)
        (folder / ".installed").touch()
    return folder


def _pip_install(python, *arguments):
    subprocess.run([python, "-m", "pip", "install", "--quiet", *arguments], check=True)


def packages_for(python, requirements):
    """A folder for PYTHONPATH."""

    def install(folder):
        options = "--upgrade", "--no-warn-conflicts", "--target", folder
        _pip_install(python, *options, "-r", requirements)

    return _cached("python-peers", (version_of(python), requirements.read_text()), install)


def with_the_project(python):
    """The Python of a virtual environment that runs this checkout."""

    def install(folder):
        subprocess.run([python, "-m", "venv", folder], check=True)
        _pip_install(folder / "bin" / "python", "--editable", PROJECT)

    depends_on = python, version_of(python), PROJECT, (PROJECT / "pyproject.toml").read_text()
    return _cached("venv", depends_on, install) / "bin" / "python"


def with_the_release(commit):
    """The Python of a virtual environment that runs that commit of this repository."""

    def install(folder):
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        archive = folder / "source.tar.gz"
        subprocess.run(["git", "archive", "--output", archive, commit], cwd=PROJECT, check=True)
        _pip_install(folder / "bin" / "python", archive)

    return _cached("release", (version_of(sys.executable), commit), install) / "bin" / "python"
