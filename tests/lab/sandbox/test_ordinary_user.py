"""When the suite runs as root, the tests of confinement run once more as an ordinary user."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.programs import need

ROOT = Path(__file__).parents[3]
TESTS = ["tests/lab/sandbox", "tests/lab/studies/test_confinement.py"]
SAME_FOR_ANY_USER = "anthropic or gets_its_remedy or notices_a_missing_wall"


def reachable_by_all(needed):
    """Options for a private view in which closed folders, such as /root, hold only `needed`."""
    closed = {up for path in needed for up in (path, *path.parents) if not up.stat().st_mode & 1}
    needed = (needed - closed) | {child for path in needed & closed for child in path.iterdir()}
    options = ["--dev-bind", "/", "/"]
    for folder in sorted(closed):
        options += ["--tmpfs", folder]
    for path in sorted(needed):
        options += ["--dir", path.parent, "--ro-bind", path, path]
    return options


@pytest.mark.timeout(600)
@pytest.mark.skipif(os.geteuid() != 0, reason="the whole suite is running as an ordinary user")
def test_confinement_holds_for_an_ordinary_user(bubblewrap):
    needed = {Path(path).resolve() for path in (sys.base_prefix, sys.prefix, ROOT)}
    view = [bubblewrap, *reachable_by_all(needed), "--cap-add", "ALL"]
    user = [need("setpriv"), "--reuid=4242", "--regid=4242", "--clear-groups", "--inh-caps=-all"]
    options = ["-q", "-p", "no:cacheprovider", "-k", f"not ({SAME_FOR_ANY_USER})"]
    result = subprocess.run(
        [*view, *user, sys.executable, "-m", "pytest", *options, *TESTS],
        cwd=ROOT,
        env={"PATH": os.environ["PATH"], "USER": "ordinary", "HOME": "/nonexistent"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "running as an ordinary user" in result.stdout
