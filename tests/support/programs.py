"""System programs that tests rely on."""

import os
import shutil

import pytest


def need(program):
    """The program's path. Without it the test is skipped, or fails in CI."""
    if path := shutil.which(program) or shutil.which(program, path="/usr/sbin"):
        return path
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    give_up(f"{program} is not installed")
