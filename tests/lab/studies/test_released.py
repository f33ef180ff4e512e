"""A study that release 0.1.0 froze and ran until its budget was spent.

The archive is that study's folder. Its frozen code has only the modules that a session imports.
"""

import os
import tarfile
from pathlib import Path

import pytest

from tests.lab.studies.lab import LOAD, sh
from tests.support.scripted_model import in_turn


@pytest.fixture(autouse=True)
def released_study(lab):
    with tarfile.open(Path(__file__).with_name("release-0.1.0.tar.xz")) as archive:
        archive.extractall(lab.folder, filter="data")


@pytest.mark.parametrize(("setting", "key"), [("", "none"), ('key_variable = "OWN"\n', "own-key")])
def test_its_results_open_and_it_resumes_on_its_own_code(lab, setting, key):
    assert lab.invoke("report", "results").exit_code == 0
    assert [run["outcome"] for run in lab.report_json()["runs"]] == ["passed"] * 2
    text = lab.study_file.read_text().replace("turns = 6", "turns = 60")
    lab.study_file.write_text(text.replace("[model]\n", f"[model]\n{setting}"))
    lab.server.script = in_turn(LOAD, sh("echo 42 > out"))
    # The frozen study file names a fixed address, so the scripted model poses as a proxy.
    handler, post = lab.server.RequestHandlerClass, lab.server.RequestHandlerClass.do_POST

    class AsProxy(handler):
        def do_POST(self):
            self.path = self.path.removeprefix("http://model.invalid")
            post(self)

    lab.server.RequestHandlerClass = AsProxy
    env = {"PATH": os.environ["PATH"], "HTTP_PROXY": f"http://127.0.0.1:{lab.server.server_port}"}
    env |= {"OPENAI_API_KEY": "usual-key", "OPENAI_ORG_ID": "usual-org", "OWN": "own-key"}
    done = lab.command("run", "study.toml", "--keep-frozen", "--gate", env=env)
    assert done.returncode == 0, done.stderr
    assert len(lab.server.requests) == 6
    sent = str(lab.server.requests[0].headers)
    assert f"Bearer {key}" in sent and "usual" not in sent
    assert lab.invoke("report", "results", "--gate").exit_code == 0
    assert [run["outcome"] for run in lab.report_json()["runs"]] == ["passed"] * 4


def test_what_it_cannot_do_is_refused_plainly(lab):
    assert "kept no workspaces" in lab.invoke("regrade", "study.toml").stderr
    lab.study_file.write_text(lab.study_file.read_text().replace("repeats = 2", "repeats = 3"))
    assert "holds it to 2 repeats" in lab.invoke("check", "study.toml").stderr
