"""A scripted assistant tries the walls, through each real SDK."""

import socket

import pytest

from tests.lab.sandbox.helpers import host_processes, unique_sleep
from tests.lab.studies.lab import sh
from tests.support.scripted_model import APIS


@pytest.mark.parametrize("api", APIS)
def test_an_assistant_reaches_nothing_of_the_host(lab, api, monkeypatch):
    monkeypatch.setenv("CANARY", "canary-variable")
    lab.write("canary", "canary-file")
    sleep = unique_sleep()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        run = lab.one_run(
            sh(f"cat {lab.folder}/canary /proc/1/root{lab.folder}/canary"),
            sh("env; cat /proc/*/environ"),
            sh(f"echo hello > /dev/tcp/127.0.0.1/{listener.getsockname()[1]}"),
            sh("for folder in / /usr /etc /dev /run/sandbox; do touch $folder/escaped; done"),
            sh(f"mkdir -p {lab.folder}; touch {lab.folder}/escaped"),
            sh(f"setsid nohup {sleep} > /dev/null 2>&1 & sleep 0.1; kill -0 $!"),
            api=api,
        )
        with pytest.raises(BlockingIOError):
            listener.accept()
    file, variables, network, writes, _, lingerer = lab.results
    assert file.count("No such file") == 2
    assert "HOME=/tmp" in variables and "canary" not in variables.lower()
    assert "Connection refused" in network
    assert writes.count("Read-only file system") == 5
    assert not (lab.folder / "escaped").exists()
    assert lingerer == "[exit status 0]" and not host_processes(sleep)
    assert run.outcome == "passed"


HOG = "python3 -c 'import time; held = b\"x\" * (40 << 20); time.sleep(60)'"
FORKS = "python3 -c 'import os, time; [os.fork() or time.sleep(9) for _ in range(50)]'"


@pytest.mark.parametrize(
    ("limit", "command", "sign"),
    [
        ({"command_seconds": 0.5}, "sleep 9", "stopped at the limit on time"),
        ({"processes": 10}, FORKS, "Resource temporarily unavailable"),
        ({"memory_mb": 32}, HOG, "MemoryError"),
        ({"memory_mb": 100}, f"{HOG} & {HOG} & {HOG}; wait", "stopped at the limit on memory"),
        ({"disk_mb": 1}, "head -c 9000000 /dev/zero > /tmp/big", "No space left"),
        ({"output_kb": 4}, "yes", "stopped at the limit on output"),
    ],
    ids=["time", "processes", "memory of one", "memory of all", "disk", "output"],
)
def test_an_assistant_is_stopped_at_each_limit_and_still_graded(lab, limit, command, sign):
    run = lab.one_run(sh(command), limits=limit)
    assert sign in lab.results[0]
    assert run.outcome == "passed"
