"""The real pip and npm, with packages made here in place of a registry's."""

import base64
import hashlib
import io
import json
import os
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from anthill.lab.studies.freezing import packages, results
from anthill.lab.studies.plan import read_plan
from anthill.lab.studies.spec import Packages, StudyError
from tests.lab.studies.lab import sh
from tests.support.programs import need
from tests.support.scripted_model import in_turn


@pytest.fixture
def shelf(lab, monkeypatch):
    folder = lab.folder / "shelf"
    folder.mkdir()
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    return folder


def write_wheel(shelf, metadata=""):
    with zipfile.ZipFile(shelf / "sums-1.2-py3-none-any.whl", "w") as wheel:
        wheel.writestr("sums.py", "def main(): print(42)")
        for name, text in {
            "METADATA": f"Metadata-Version: 2.1\nName: sums\nVersion: 1.2\n{metadata}",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "entry_points.txt": "[console_scripts]\nsums = sums:main\n",
            "RECORD": "",
        }.items():
            wheel.writestr(f"sums-1.2.dist-info/{name}", text)


def write_tarball(path, texts):
    with tarfile.open(path, "w:gz") as tar:
        for name, text in texts.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))


def test_a_wheel_is_installed_once_read_only_and_pinned(lab, shelf):
    write_wheel(shelf)
    lab.describe(
        packages={"pip": ["sums"]},
        arm={"skill": lab.skill(front="dependencies: [sums]")},
        task={"grader": "grep 42 out && PYTHONPATH=. python3 -c 'import sums; sums.main'"},
    )
    [run] = lab.run(in_turn(sh("sums > out; touch /packages/sums.py"))).runs
    assert run.outcome == "passed" and "Read-only" in lab.results[0]
    [pin] = json.loads((lab.copy.out / "manifest.json").read_text())["packages"]["pins"]
    assert (pin["name"], pin["version"]) == ("sums", "1.2")
    assert pin["hash"].endswith(hashlib.sha256(next(shelf.iterdir()).read_bytes()).hexdigest())
    lab.write("results/installed-packages/pip/sums.py", "")
    with pytest.raises(StudyError, match="not as it was installed"):
        results.verify(lab.copy, read_plan(lab.study_file), lab.study_file)


def test_a_dependency_that_needs_building_is_refused_unbuilt(lab, shelf):
    marker, source = lab.folder / "ran", lab.folder / "built-1.tar.gz"
    project = '[build-system]\nrequires = []\nbuild-backend = "own"\nbackend-path = ["."]\n'
    backend = f"open({str(marker)!r}, 'w')"
    write_tarball(source, {"built/pyproject.toml": project, "built/own.py": backend})
    write_wheel(shelf, f"Requires-Dist: built @ {source.as_uri()}\n")
    with pytest.raises(StudyError, match="must have a wheel"):
        packages.install(Packages(pip=("sums",)), lab.folder / "installed", "3.11")
    assert not marker.exists()


def test_an_npm_package_is_installed_without_its_scripts(lab, shelf, monkeypatch):
    need("npm"), need("/usr/bin/node")
    scripts = {"postinstall": f"touch {lab.folder}/ran"}
    about = {"name": "sums", "version": "1.2.0", "scripts": scripts}
    texts = {"package/package.json": json.dumps(about), "package/index.js": "exports.n = 42"}
    write_tarball(shelf / "sums.tgz", texts)
    digest = hashlib.sha512((shelf / "sums.tgz").read_bytes()).digest()
    integrity = f"sha512-{base64.b64encode(digest).decode()}"
    handler = partial(SimpleHTTPRequestHandler, directory=shelf)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as registry:
        url = f"http://127.0.0.1:{registry.server_port}"
        version = {**about, "dist": {"tarball": f"{url}/sums.tgz", "integrity": integrity}}
        (shelf / "sums").write_text(json.dumps({"name": "sums", "versions": {"1.2.0": version}}))
        monkeypatch.setenv("npm_config_registry", url)
        monkeypatch.setenv("npm_config_cache", str(lab.folder / "cache"))
        threading.Thread(target=registry.serve_forever, args=[0.01], daemon=True).start()
        lab.describe(packages={"npm": ["sums"]})
        report = lab.run(
            in_turn(sh("""echo 'import s from "sums"; console.log(s.n)' > a.mjs; node a.mjs"""))
        )
        registry.shutdown()
    assert lab.results[0].startswith("42") and not (lab.folder / "ran").exists()
    assert [(pin.version, pin.hash) for pin in report.packages] == [("1.2.0", integrity)]
