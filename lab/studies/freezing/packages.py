"""Installs a study's pip and npm packages into a folder. None of their code runs on the host."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import frozen

from ..spec import Packages, StudyError

# Only wheels are asked for, but a wheel can depend on a URL that pip would build. Building takes a
# subprocess, and nothing else that pip does here needs one.
_PIP_WITHOUT_BUILDS = """
import runpy, sys
def refuse(event, _):
    if event == "subprocess.Popen":
        raise PermissionError("a dependency is not a wheel, and would have to be built")
sys.addaudithook(refuse)
runpy.run_module("pip", run_name="__main__")
"""
# npm prepares a git dependency with its scripts, whatever --ignore-scripts says.
_NPM = ("install", "--ignore-scripts", "--git=false", "--no-audit", "--no-fund", "--package-lock")
_HOST_PYTHON = re.compile(rb"\A#!(/bin/sh\n'''exec'.*\n' '''|.*python.*)")


@frozen
class Pin:
    manager: str
    name: str
    version: str
    hash: str  # of the archive that was installed


def install(packages: Packages, folder: Path, python_version: str) -> list[Pin]:
    """Fills `folder`/pip and `folder`/node_modules, for the sandbox's Python.

    Raises `StudyError`.
    """
    folder = folder.resolve()
    for name in ("pip", "node_modules"):
        (folder / name).mkdir(parents=True)
    return [
        *(_pip(packages.pip, folder / "pip", python_version) if packages.pip else []),
        *(_npm(packages.npm, folder) if packages.npm else []),
    ]


def _pip(wanted: tuple[str, ...], target: Path, python_version: str) -> list[Pin]:
    same_python = python_version == f"{sys.version_info.major}.{sys.version_info.minor}"
    with TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        _run(
            "pip",
            [
                *[sys.executable, "-P", "-c", _PIP_WITHOUT_BUILDS, "install", "--no-input"],
                *["--only-binary", ":all:", "--python-version", python_version],
                *["--target", str(target), "--report", str(report), "--no-user"],
                *["--compile" if same_python else "--no-compile", "--", *wanted],
            ],
            Path(scratch),
        )
        installed = json.loads(report.read_bytes())["install"]
    for script in target.glob("bin/*"):
        if script.is_file():
            script.write_bytes(_HOST_PYTHON.sub(b"#!/usr/bin/env python3", script.read_bytes()))
    return [
        Pin(
            manager="pip",
            name=each["metadata"]["name"],
            version=each["metadata"]["version"],
            hash=each["download_info"].get("archive_info", {}).get("hash", ""),
        )
        for each in installed
    ]


def _npm(wanted: tuple[str, ...], folder: Path) -> list[Pin]:
    if (npm := shutil.which("npm")) is None:
        raise StudyError("packages.npm needs npm; run: sudo apt-get install npm")
    (folder / "package.json").write_text("{}")
    _run("npm", [npm, *_NPM, "--prefix", str(folder), "--", *wanted], folder)
    lock = folder / "package-lock.json"
    locked = json.loads(lock.read_bytes())["packages"]
    # These name the registry, whose address can hold a token.
    for path in (lock, folder / "node_modules/.package-lock.json"):
        path.unlink(missing_ok=True)
    return [
        Pin(
            manager="npm",
            name=each.get("name") or path.rpartition("node_modules/")[2],
            version=each.get("version", ""),
            hash=each.get("integrity", ""),
        )
        for path, each in locked.items()
        if path and (folder / path).exists()
    ]


def _run(manager: str, argv: list[str], cwd: Path) -> None:
    done = subprocess.run(
        argv, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        hint = " Each package must have a wheel." if manager == "pip" else ""
        said = done.stderr.strip()[-1500:]
        raise StudyError(f"{manager} could not install packages.{manager}.{hint}\n{said}")
