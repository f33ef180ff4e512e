import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
import trio

from anthill.lab.sandbox import (
    CannotConfine,
    Entry,
    Limits,
    open_sandbox,
    self_test,
    shared_folder,
    walls,
)
from tests.lab.sandbox.helpers import host_processes, in_background, shell, unique_sleep
from tests.support.programs import need


async def test_the_self_test_passes():
    assert "processes are bounded" in await self_test()


@pytest.mark.parametrize(
    ("flag", "weaker", "claim"),
    [
        ("--unshare-all", ["--unshare-all", "--share-net"], "loopback"),
        ("--clearenv", ["--clearenv", "--setenv", "LEAK", "1"], "variables"),
        ("ALL", ["ALL", "--cap-add", "CAP_CHOWN"], "capabilities"),
    ],
)
async def test_the_self_test_notices_a_missing_wall(monkeypatch, flag, weaker, claim):
    inner = walls.Walls._inner

    def weakened(*arguments):
        return [new for word in inner(*arguments) for new in (weaker if word == flag else [word])]

    monkeypatch.setattr(walls.Walls, "_inner", weakened)
    with pytest.raises(CannotConfine, match=claim):
        await self_test()


async def test_without_bubblewrap_nothing_runs(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CannotConfine, match="apt-get install bubblewrap"):
        await self_test()


@pytest.mark.parametrize(
    ("name", "complaint", "remedy"),
    [
        ("bwrap", "setting up uid map: Permission denied", "AppArmor.*apparmor_parser"),
        ("anthill-bwrap", "Unknown option --size", "older than 0.8"),
    ],
)
async def test_a_bubblewrap_that_fails_gets_its_remedy(monkeypatch, name, complaint, remedy):
    with tempfile.TemporaryDirectory() as folder:
        blocked = Path(folder, name)
        blocked.write_text(f"#!/bin/sh\necho 'bwrap: {complaint}' >&2\n")
        blocked.chmod(0o755)
        blocked.parent.chmod(0o755)
        monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
        with pytest.raises(CannotConfine, match=f"(?s){complaint}.*{remedy}"):
            await self_test()


async def test_a_shared_folder_is_seen_read_only_even_from_a_private_place(tmp_path):
    tmp_path.chmod(0o700)
    (tmp_path / "a").write_text("kept")
    with shared_folder(tmp_path) as shared:
        async with open_sandbox(Limits(), read_only={"/given": shared}) as sandbox:
            assert (await shell(sandbox, "echo x > /given/a; cat /given/a")).stdout == b"kept"


async def test_the_sandbox_is_never_root_to_the_host():
    sleep = unique_sleep()
    async with open_sandbox(Limits()) as sandbox:
        await shell(sandbox, in_background(sleep))
        [process] = host_processes(sleep)
        ids = re.findall(r"^(?:Uid|Gid):(.*)", (process / "status").read_text(), re.MULTILINE)
        assert (await shell(sandbox, "grep ' /proc ' /proc/mounts")).stdout.count(b" ro,") == 1
    assert "0" not in " ".join(ids).split()


async def test_the_sandbox_outlives_trios_worker_threads(monkeypatch):
    monkeypatch.setattr("trio._core._thread_cache.IDLE_TIMEOUT", 0.01)
    async with open_sandbox(Limits()) as sandbox:
        await trio.sleep(0.3)
        assert (await shell(sandbox, "echo alive")).stdout == b"alive\n"


def test_the_sandbox_dies_with_a_killed_host():
    sleep = unique_sleep()
    program = f"""
import trio
from anthill.lab.sandbox import Limits, open_sandbox
async def main():
    async with open_sandbox(Limits()) as sandbox:
        await sandbox.run({sleep.split()}, seconds=60)
trio.run(main)
"""
    with subprocess.Popen([sys.executable, "-c", program]) as host:
        started = eventually(lambda: host_processes(sleep))
        host.kill()
    assert started
    assert eventually(lambda: not host_processes(sleep))


def eventually(condition):
    return any(condition() or time.sleep(0.05) for _ in range(1200))


async def test_the_supervisor_cannot_be_stopped_or_traced():
    trace = "import ctypes; print(ctypes.CDLL(None).ptrace(16, 1, 0, 0))"
    async with open_sandbox(Limits()) as sandbox:
        await shell(sandbox, "for signal in KILL STOP INT TERM; do kill -$signal 1; done")
        assert (await sandbox.run(["python3", "-c", trace], seconds=20)).stdout == b"-1\n"
        assert (await shell(sandbox, ": > /proc/1/mem")).status == 1


async def test_no_new_user_namespace_can_be_made():
    need("unshare")
    async with open_sandbox(Limits()) as sandbox:
        assert b"unshare failed" in (await shell(sandbox, "unshare --user true")).stderr


@pytest.mark.parametrize(
    ("script", "output"),
    [
        ("echo a b | awk '{print $2}'", b"b\n"),
        ("whoami", b"guest\n"),
        ("python3 -c 'import multiprocessing as m; print(m.Pool(2).map(abs, [-1]))'", b"[1]\n"),
        ("echo x > /dev/stdout", b"x\n"),
        ("ls -A /usr/local/etc /usr/src 2>/dev/null | grep -vc '^/\\|^$'", b"0\n"),
    ],
)
async def test_ordinary_tools_work_and_local_settings_are_hidden(script, output):
    async with open_sandbox(Limits()) as sandbox:
        assert (await shell(sandbox, script)).stdout == output


async def test_node_runs_under_the_memory_limit():
    node = need("/usr/bin/node")
    async with open_sandbox(Limits()) as sandbox:
        result = await shell(sandbox, f"{node} -p 6*7")
    assert result.stdout == b"42\n"


async def test_read_only_files_cannot_be_changed():
    async with open_sandbox(Limits(), read_only={"/given": {"a": Entry(b"kept")}}) as sandbox:
        result = await shell(sandbox, "chmod 777 /given/a; echo x > /given/a; cat /given/a")
    assert result.stdout == b"kept"


async def test_an_unpacked_root_filesystem_replaces_the_system():
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder)
        make_image(image)
        async with open_sandbox(Limits(), image=image) as sandbox:
            result = await shell(sandbox, "echo $(</etc/edition) /usr/bin/*; : > /usr/new")
    assert result.stdout == b"tiny /usr/bin/bash /usr/bin/python3\n"
    assert b"Read-only" in result.stderr


def make_image(root):
    """Only bash and python3, with the libraries that they load."""
    python = "/usr/bin/python3"
    listing = (
        "import os, resource, select, _socket; print(os.__file__, open('/proc/self/maps').read())"
    )
    loaded = subprocess.check_output([python, "-I", "-S", "-c", listing], text=True)
    linked = subprocess.check_output(["ldd", python, "/bin/bash"], text=True)
    paths = re.findall(r"/\S+\.(?:py|so)\S*", loaded + linked)
    library = Path(paths[0]).parent
    modules = ["stat", "posixpath", "genericpath", "_collections_abc", "__future__"]
    for path in [*paths, *(library / f"{name}.py" for name in modules), python, "/usr/bin/bash"]:
        target = root / os.path.relpath(path, "/")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, target)
    shutil.copytree(library / "encodings", root / library.relative_to("/") / "encodings")
    (root / "etc").mkdir()
    (root / "etc/edition").write_text("tiny")
    root.chmod(0o755)


async def test_the_hosts_own_root_is_no_image():
    with pytest.raises(CannotConfine, match="root filesystem of its own"):
        await self_test(Path("/"))
