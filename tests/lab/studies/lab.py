"""Writes a study into a folder, and runs it against a scripted model."""

import json
import subprocess
import sys
from contextlib import chdir, closing
from functools import cache, partial
from pathlib import Path

import trio
from attrs import asdict
from click.testing import CliRunner

from anthill.lab.sandbox import Entry
from anthill.lab.studies.freezing.frozen import FrozenCopy
from anthill.lab.studies.plan import read_plan
from anthill.lab.studies.preflight import check_inputs
from anthill.lab.studies.reports.report import build_report
from anthill.lab.studies.schedule import run_study
from anthill.lab.studies.skills.skill import read_skill
from anthill.lab.studies.store import StudyStore
from anthill.lab.studies.toolchain import Toolchain, python_version
from anthill.server.cli.study import command as study_command
from tests.support.scripted_model import ScriptedModel, call, in_turn

ANTHILL = Path(sys.executable).with_name("anthill")
LOAD = call("load_skill", name="demo")


def sh(command):
    return call("shell", command=command)


def verdict(*met):
    findings = {f"criterion_{n}": {"reason": "So.", "met": each} for n, each in enumerate(met, 1)}
    return call("verdict", **findings)


def finding(wall, quote):
    return call("finding", quote=quote, reason="So.", wall=wall)


def files(texts):
    return {
        name: Entry(text if isinstance(text, bytes) else text.encode())
        for name, text in texts.items()
    }


def skill_of(body="Be good.", front=""):
    return read_skill(files({"SKILL.md": f"---\nname: demo\n{front}\n---\n{body}"}), "folder")


@cache
def toolchain():
    return Toolchain(None, trio.run(python_version, None), None)


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value)


class StudiedModel(ScriptedModel):
    """Questions about the walls go to `judge` and `questions`, apart from all other requests."""

    def __init__(self):
        self.questions, self.judge = [], lambda _: finding("none", "description: Shows.")
        super().__init__(in_turn())

    @property
    def script(self):
        return self._answer

    @script.setter
    def script(self, script):
        self._script = script

    def _answer(self, request):
        if request.tools != ["finding"]:
            return self._script(request)
        self.requests.remove(request)
        self.questions.append(request)
        return self.judge(request)


class Lab:
    def __init__(self, folder, server):
        self.folder, self.server = folder, server
        self.study_file = folder / "study.toml"
        self.copy = FrozenCopy(folder / "results")

    def write(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text)

    def skill(self, body="Be good.", front="", folder="skill"):
        self.write(
            f"{folder}/SKILL.md", f"---\nname: demo\ndescription: Shows.\n{front}\n---\n{body}"
        )
        return folder

    def describe(self, arm=None, task=None, api="openai", **settings):
        """Unless told otherwise: one arm and one task, which always passes, run once."""
        task = {"name": "task", "prompt": "Do it.", "grader": "true", **(task or {})}
        study = {
            "name": "test",
            "repeats": 1,
            "baseline": "base",
            "model": asdict(self.server.endpoint(api), filter=lambda _, value: value is not None),
            "arms": [{"name": "base", **(arm or {})}],
            "tasks": [{key: value for key, value in task.items() if value is not None}],
            **settings,
        }
        self.write("study.toml", "".join(f"{key} = {toml(each)}\n" for key, each in study.items()))

    def run(self, script=None, jobs=1, grade_only=False):
        """In this process, for speed. `command` goes the whole way."""
        if script:
            self.server.script = script
        if not self.copy.exists():
            plan = read_plan(self.study_file)
            check_inputs(plan, self.copy.out)
            self.copy.make(plan, self.study_file)
        plan = self.copy.plan_to_run(self.study_file)
        with closing(StudyStore(self.copy.out)) as store:
            study = partial(
                run_study, plan, store, self.copy.digest(), jobs=jobs, grade_only=grade_only
            )
            trio.run(partial(study, on_progress=lambda *_: None))
        return build_report(self.copy)

    def one_run(self, *steps, **description):
        self.describe(**description)
        [run] = self.run(in_turn(*steps)).runs
        return run

    @property
    def results(self):
        """What the tools told the model, in the latest conversation."""
        return self.server.requests[-1].results

    def invoke(self, *arguments):
        """A command in this process, for speed. `run` replaces its process, so needs `command`."""
        with chdir(self.folder):
            return CliRunner().invoke(study_command, arguments, catch_exceptions=False)

    def command(self, *arguments, **options):
        argv = [ANTHILL, "study", *arguments]
        return subprocess.run(argv, cwd=self.folder, capture_output=True, text=True, **options)

    def report_json(self):
        return json.loads((self.copy.out / "report.json").read_text())
