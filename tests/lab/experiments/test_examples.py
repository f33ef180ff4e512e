"""The worked examples give the results that their page shows."""

import re
import runpy
from pathlib import Path

import pytest

from tests.support.experiments import hold
from tests.support.players import examples, invoke

ROOT, PAGE = Path(__file__).parents[3], "experiment-examples.md"


@pytest.mark.parametrize("number", range(3))
def test_an_example_runs_as_it_is_written(tmp_path, monkeypatch, capsys, number):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    program, *arguments = examples(PAGE, "sh")[number].split()
    if program == "python":
        runpy.run_path(*arguments)
    printed = capsys.readouterr().out if program == "python" else invoke(*arguments).stdout
    assert set(examples(PAGE, "text")[number].splitlines()) <= set(printed.splitlines())


@pytest.mark.parametrize("name", ["prediction", "commons"])
def test_a_plan_takes_a_model_as_its_comments_say(tmp_path, name):
    plan = (ROOT / "docs/examples" / name / "plan.toml").read_text()
    plan = re.sub(r"\n# (\w+ = )", r"\n\1", re.sub(r"strategy = .*\n# For a real .*", "", plan))
    done = hold(tmp_path, plan.replace("repeats = 10", "repeats = 1"), "--dry-run")
    assert done.exit_code == 0 and "2 conditions" in done.stdout and "In all:" in done.stdout


def test_the_manuals_script_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(examples("experiments.md", "python")[0], {})
    assert "always-betray" in capsys.readouterr().out
