from pathlib import Path

import pytest
import trio

from anthill.lab.sandbox import Entry, Limits, open_sandbox
from tests.lab.sandbox.helpers import host_processes, in_background, shell, unique_sleep


async def test_a_result_has_both_streams_and_the_status():
    async with open_sandbox(Limits()) as sandbox:
        result = await sandbox.run(["sh", "-c", "cat; echo b >&2; exit 3"], seconds=9, stdin=b"a")
    assert (result.stdout, result.stderr, result.status, result.stopped) == (b"a", b"b\n", 3, None)


async def test_a_long_lived_program_talks_over_pipes():
    bot = {"bot": Entry(b'#!/bin/sh\nwhile read line; do echo "<$line>"; done\n', 0o755)}
    async with open_sandbox(Limits(), bot) as sandbox:
        program = await sandbox.start(["./bot"])
        for word in (b"one", b"two"):
            await program.stdin.send_all(word + b"\n")
            assert await program.stdout.receive_some() == b"<" + word + b">\n"
        await program.stdin.aclose()
        assert (await program.wait()).status == 0


@pytest.mark.parametrize("argv", [["no-such-program"], [""], ["echo", "\0"], ["x" * 200_000]])
async def test_a_program_that_cannot_start_says_so_and_harms_nothing(argv):
    async with open_sandbox(Limits()) as sandbox:
        assert (await sandbox.run(argv, seconds=9)).ending == "could not start"
        assert (await shell(sandbox, "true")).status == 0


async def test_a_time_out_keeps_the_partial_output_and_leaves_no_process():
    sleep = unique_sleep()
    async with open_sandbox(Limits()) as sandbox:
        result = await shell(sandbox, f"echo half; setsid {sleep} & {sleep}", seconds=2)
        assert not host_processes(sleep)
        assert (await shell(sandbox, "true")).status == 0
    assert result.shown() == "half\n[stopped at the limit on time; the output is partial]"


async def test_a_background_process_lasts_until_the_sandbox_ends():
    sleep = unique_sleep()
    async with open_sandbox(Limits()) as sandbox:
        assert (await shell(sandbox, in_background(sleep))).status == 0
        assert host_processes(sleep)
    assert not host_processes(sleep)


async def test_cut_output_is_never_shown_as_whole():
    async with open_sandbox(Limits(output_kb=1)) as sandbox:
        exact, over = [await shell(sandbox, f"head -c {size} /dev/zero") for size in (1024, 1025)]
    assert (exact.stopped, over.stopped, len(over.stdout)) == (None, "output", 1024)
    assert "[924 characters of output cut]" in exact.shown(most=100)


async def test_tmp_and_shared_memory_count_against_the_disk():
    fill = "head -c 1500000 /dev/zero >"
    async with open_sandbox(Limits(disk_mb=4)) as sandbox:
        assert (await shell(sandbox, f"{fill} /tmp/a && {fill} /dev/shm/b")).status == 0
        assert b"No space left" in (await shell(sandbox, f"{fill} c")).stderr


async def test_a_flood_of_empty_files_is_stopped(monkeypatch):
    monkeypatch.setattr("anthill.lab.sandbox.meters.MOST_ENTRIES", 100)
    async with open_sandbox(Limits()) as sandbox:
        assert (await shell(sandbox, "touch {1..500}; sleep 9")).stopped == "disk"
        assert (await shell(sandbox, "true")).stopped == "sandbox lost"


async def test_a_full_process_table_is_cleared_for_the_next_command():
    async with open_sandbox(Limits(processes=8)) as sandbox:
        for _ in range(7):
            await sandbox.start(["sleep", "60"])
        await trio.sleep(0.2)
        assert (await shell(sandbox, "true")).stopped == "processes"
        assert (await shell(sandbox, "true")).status == 0


async def test_memory_outside_any_process_is_refused():
    async with open_sandbox(Limits()) as sandbox:
        result = await shell(sandbox, "python3 -c 'import os; os.memfd_create(\"x\")'")
    assert b"not implemented" in result.stderr


async def test_a_cancelled_sandbox_leaves_no_process_or_descriptor():
    sleep, descriptors = unique_sleep(), Path("/proc/self/fd")
    before = len(list(descriptors.iterdir()))
    with trio.move_on_after(0.5):
        async with open_sandbox(Limits(), listens=True) as sandbox:
            await shell(sandbox, sleep)
    assert not host_processes(sleep)
    assert len(list(descriptors.iterdir())) <= before
