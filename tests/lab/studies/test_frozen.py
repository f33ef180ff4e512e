import hashlib
import json
import shutil

import pytest

from anthill.lab.studies.freezing import frozen, results
from anthill.lab.studies.plan import read_plan
from anthill.lab.studies.spec import StudyError
from tests.lab.studies.lab import LOAD
from tests.support.scripted_model import in_turn

RUN_CODE = "code/anthill/lab/studies/run.py"
LAYERS = frozen._LAYERS
TEST_OF_THE_EDIT = """
import os
import anthill, trio

def test_wording():
    with open(os.path.join(anthill.__path__[0], "lab/studies/run.py")) as code:
        assert "You work in the copy" in code.read()

def test_confinement():
    assert os.uname().nodename == "sandbox" and not os.access(anthill.__file__, os.W_OK)
"""


@pytest.fixture(autouse=True)
def copy_some_code(lab, monkeypatch):
    monkeypatch.setattr(frozen, "_LAYERS", ("lab/studies",))


def freeze(lab):
    lab.describe(arm={"skill": lab.skill("Old advice.")})
    results.refreeze(lab.copy, read_plan(lab.study_file), lab.study_file)


def verify(lab):
    results.verify(lab.copy, read_plan(lab.study_file), lab.study_file)


def edit_and_review(lab, tests, test=TEST_OF_THE_EDIT):
    code = lab.copy.root / RUN_CODE
    code.write_text(code.read_text().replace("You work alone", "You work in the copy"))
    review = {"path": RUN_CODE, "sha256": hashlib.sha256(code.read_bytes()).hexdigest()}
    lab.write("test_patch.py", test)
    lab.describe(arm={"skill": "skill"}, reviewed=[{**review, "tests": tests}])


def test_the_manifest_lists_each_origin_and_hash(lab):
    freeze(lab)
    files = json.loads((lab.copy.out / "manifest.json").read_text())["files"]
    skill, origin = files["inputs/skills/base/SKILL.md"], lab.folder / "skill/SKILL.md"
    assert skill["origin"] == str(origin)
    assert skill["sha256"] == hashlib.sha256(origin.read_bytes()).hexdigest()
    assert files[RUN_CODE]["origin"].endswith("lab/studies/run.py")


@pytest.mark.parametrize("path", ["skill/SKILL.md", "skill/added.md"])
def test_a_changed_origin_fails_the_check(lab, path):
    freeze(lab)
    verify(lab)
    lab.write(path, "New advice.")
    with pytest.raises(StudyError, match=f"changed since.*\n.*{path}"):
        verify(lab)


def test_changed_arena_code_fails_the_check(lab, monkeypatch):
    monkeypatch.setattr(frozen, "_ARENA", lab.folder / "arena")
    monkeypatch.setattr(frozen, "_LAYERS", LAYERS)
    for layer in LAYERS:
        lab.write(f"arena/{layer}/module.py", "old = 1")
    freeze(lab)
    lab.write("arena/store/module.py", "new = 1")
    with pytest.raises(StudyError, match=r"arena/store/module\.py"):
        verify(lab)


def test_a_changed_setting_fails_the_check_but_a_changed_budget_does_not(lab):
    freeze(lab)
    lab.describe(arm={"skill": "skill"}, budget={"turns": 9})
    verify(lab)
    lab.describe(arm={"skill": "skill"}, margin=0.5)
    with pytest.raises(StudyError, match=r"study\.toml"):
        verify(lab)


@pytest.mark.parametrize("path", [RUN_CODE, "code/sitecustomize.py", "inputs/skills/base/SKILL.md"])
def test_an_unreviewed_edit_of_the_copy_fails_the_check(lab, path):
    freeze(lab)
    (lab.copy.root / path).write_text("changed = True")
    with pytest.raises(StudyError, match=f"{path} .* is not listed"):
        verify(lab)


@pytest.mark.parametrize("tests", [[], ["absent.py"]])
def test_a_review_needs_tests(lab, tests):
    freeze(lab)
    edit_and_review(lab, tests)
    with pytest.raises(StudyError, match="must list test files"):
        verify(lab)


@pytest.mark.parametrize(
    "test",
    [
        "",
        pytest.param("def test(): pass\ndef test_more(): assert 0", marks=pytest.mark.heavy),
        pytest.param("import pytest\ndef test(): pytest.skip()", marks=pytest.mark.heavy),
    ],
)
def test_a_reviews_tests_must_pass(lab, test):
    freeze(lab)
    edit_and_review(lab, ["test_patch.py"], test)
    with pytest.raises(StudyError, match=r"(?s)must have a test that passes.* in [0-9.]+s"):
        verify(lab)


def test_the_study_runs_on_the_copys_code_and_inputs(lab, monkeypatch):
    monkeypatch.setattr(frozen, "_LAYERS", LAYERS)
    freeze(lab)
    edit_and_review(lab, ["test_patch.py::test_wording"])
    lab.skill("New advice.")
    lab.server.script = in_turn(LOAD)
    assert "--keep-frozen" in lab.command("run", "study.toml").stderr
    assert lab.command("run", "study.toml", "--keep-frozen").returncode == 0
    assert lab.server.requests[0].system.startswith("You work in the copy")
    assert lab.results[0].endswith("Old advice.")
    assert lab.report_json()["copy_edits"] == [RUN_CODE]


def test_keep_frozen_needs_neither_the_origins_nor_a_new_models_key(lab, monkeypatch):
    monkeypatch.setattr(frozen, "_LAYERS", LAYERS)
    freeze(lab)
    shutil.rmtree(lab.folder / "skill")
    model = {"api": "openai", "name": "other", "key_variable": "NO_SUCH_KEY"}
    lab.describe(arm={"skill": "skill"}, model=model)
    lab.server.script = in_turn(LOAD)
    done = lab.command("run", "study.toml", "--keep-frozen")
    assert done.returncode == 0, done.stderr
    assert lab.results[0].endswith("Old advice.")


def test_a_damaged_database_is_named_in_one_line(lab):
    freeze(lab)
    lab.write("results/study.db", "This is no database. " * 100)
    done = lab.invoke("report", "results")
    assert done.exit_code == 1 and "study.db cannot be used" in done.stderr


def test_a_copy_that_finished_runs_rest_on_is_never_changed(lab):
    freeze(lab)
    freeze(lab)
    lab.run()
    with pytest.raises(StudyError, match="never changed"):
        freeze(lab)
    edit_and_review(lab, ["test_patch.py"])
    with pytest.raises(StudyError, match="changed since runs were finished"):
        verify(lab)
