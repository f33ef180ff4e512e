"""What can change after runs have been made: the graders, and the number of repeats."""

import tarfile

import pytest

from anthill.lab.studies.freezing import frozen, results
from anthill.lab.studies.plan import read_plan
from anthill.lab.studies.regrade import freeze_graders
from anthill.lab.studies.reports.html_report import write_report
from anthill.lab.studies.reports.report import build_report
from anthill.lab.studies.spec import StudyError
from tests.lab.studies.lab import sh
from tests.support.scripted_model import in_turn

LAYERS = frozen._LAYERS
WORK = in_turn(sh("echo 42 > out"))
TASK = {"grader": "cmp out $GRADER_FILES/want", "grader_files": "graders"}


def verify(lab):
    results.verify(lab.copy, read_plan(lab.study_file), lab.study_file)


def test_the_workspace_is_kept_and_its_changes_are_shown(lab):
    lab.write("files/a", "old\n")
    lab.write("files/gone", "")
    lab.describe(task={"files": "files"})
    report = lab.run(in_turn(sh("echo new > a; rm gone; touch $'b\\xff'")))
    [run] = report.runs
    assert [each.kind for each in run.changes] == ["changed", "added", "removed"]
    assert "-old\n+new" in write_report(report, lab.copy.out).read_text()
    with tarfile.open(lab.copy.out / run.workspace) as kept:
        assert kept.extractfile("workspace/a").read() == b"new\n"


def test_a_mended_grader_is_applied_without_the_assistant(lab, monkeypatch):
    monkeypatch.setattr(frozen, "_LAYERS", LAYERS)
    lab.write("graders/want", "41\n")
    lab.describe(task=TASK)
    assert lab.run(WORK).runs[0].outcome == "failed"
    lab.write("graders/want", "42\n")
    done = lab.command("regrade", "study.toml")
    assert done.returncode == 0, done.stderr
    [run] = lab.report_json()["runs"]
    assert (run["outcome"], run["earlier_grades"][0]["outcome"]) == ("passed", "failed")
    page = (lab.copy.out / "report.html").read_text()
    assert (page.count("<dt>grade</dt>"), page.count("<dt>earlier grade</dt>")) == (1, 1)
    assert len(lab.server.requests) == 2 and "looked at 2 times" in done.stdout
    assert (lab.copy.root / "inputs/graders/task/want").read_text() == "41\n"
    lab.describe(task=TASK, repeats=2)
    verify(lab)
    assert [run.outcome for run in lab.run().runs] == ["passed"] * 2


def test_only_changed_graders_are_applied_and_a_lost_workspace_is_an_error(lab):
    def describe(grader):
        tasks = [{"name": name, "prompt": "Go.", "grader": "true"} for name in "ab"]
        lab.describe(tasks=[tasks[0], {**tasks[1], "grader": grader}])

    describe("true")
    archives = [lab.copy.out / run.workspace for run in lab.run().runs]
    assert not freeze_graders(lab.copy, lab.study_file)
    describe("false")
    assert freeze_graders(lab.copy, lab.study_file)
    assert [run.counted for run in build_report(lab.copy).runs] == [True, False]
    for archive in archives:
        archive.write_bytes(b"other")
    assert [run.outcome for run in lab.run(grade_only=True).runs] == ["passed", "grader_error"]


def test_a_regrade_cannot_change_the_prompt(lab):
    lab.one_run()
    lab.describe(task={"prompt": "Do something else."})
    assert "more than the grading has changed" in lab.invoke("regrade", "study.toml").stderr


@pytest.mark.heavy
def test_a_broken_grader_costs_nothing_and_can_simply_be_mended(lab):
    lab.describe(task={"grader": "! no-such-tool TODO out"})
    done = lab.command("run", "study.toml")
    assert done.returncode == 1 and "calls no-such-tool" in done.stderr
    assert not lab.server.requests and not lab.copy.exists()


def test_repeats_can_be_raised_and_each_new_look_is_counted(lab):
    lab.describe()
    assert lab.run().looks == build_report(lab.copy).looks == 1
    lab.describe(repeats=3)
    verify(lab)
    report = lab.run()
    assert (len(report.runs), report.runs_planned, report.looks) == (3, 3, 2)
    assert len(lab.server.requests) == 3
    lab.describe(repeats=2)
    with pytest.raises(StudyError, match="at least 3"):
        verify(lab)
