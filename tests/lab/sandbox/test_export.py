import io

import pytest

from anthill.lab.sandbox import (
    CopyFailed,
    Entry,
    Limits,
    open_sandbox,
    read_folder,
    read_tar,
    write_tar,
)
from tests.lab.sandbox.helpers import host_processes, in_background, shell, unique_sleep


async def export_after(script):
    async with open_sandbox(Limits(disk_mb=2)) as sandbox:
        assert (await shell(sandbox, script)).status == 0
        return await sandbox.export()


async def test_files_go_in_from_a_private_folder_and_come_out_the_same(tmp_path):
    tmp_path.chmod(0o700)
    (tmp_path / "deep/empty").mkdir(parents=True)
    (tmp_path / "deep/é \udcff").write_bytes(b"\0\xff")
    (tmp_path / "run").touch(0o755)
    (tmp_path / "link").symlink_to("deep")
    files = read_folder(tmp_path)
    async with open_sandbox(Limits(), files) as sandbox:
        assert await sandbox.export() == (files, [])
    assert (len(files), files["run"].mode) == (5, 0o755)


async def test_the_export_follows_the_end_of_every_process():
    sleep = unique_sleep()
    async with open_sandbox(Limits()) as sandbox:
        await shell(sandbox, in_background(sleep))
        assert host_processes(sleep)
        await sandbox.export()
        assert not host_processes(sleep)


async def test_unreadable_files_are_exported_whole():
    files, _ = await export_after("mkdir d; printf x > d/f; chmod 000 d/f d .")
    assert files["d/f"] == Entry(b"x", 0o000)


async def test_modes_and_times_outlast_the_archive_and_the_next_sandbox():
    files, _ = await export_after(
        "mkdir d; touch d/key $'\\xff'; ln -s d link; chmod 600 d/key; chmod 4777 $'\\xff';"
        "touch -hd @5.000000007 d/key link; touch -d @-1.5 $'\\xff'; chmod 2550 d;"
        "mkdir many; touch -d @9999999999 many/{1..1500} d"
    )
    archive = io.BytesIO()
    write_tar(archive, {"kept": files})
    kept = read_tar(io.BytesIO(archive.getvalue()))["kept"]
    async with open_sandbox(Limits(), kept) as sandbox:
        listing = await shell(sandbox, "stat -c '%a %.9Y' d d/key link $'\\xff'")
    assert listing.output.splitlines() == [
        "2550 9999999999.000000000",
        "600 5.000000007",
        "777 5.000000007",
        "777 -1.500000000",
    ]


async def test_a_sparse_file_that_outgrows_the_workspace_fails_the_export():
    with pytest.raises(CopyFailed, match="with huge, the files come to over 2 MB"):
        await export_after("truncate -s 1T huge")


async def test_endless_nesting_fails_the_export():
    with pytest.raises(CopyFailed, match="levels"):
        await export_after(f"mkdir -p {'a/' * 500}")


async def test_pipes_and_links_that_lead_out_are_left_out_and_named():
    files, left_out = await export_after(
        "mkfifo pipe; ln -s /grader/want absolute; ln -s ../tmp up; ln -s loop loop;"
        "ln -s . here; ln -s here/../grader sly; mkdir d; ln -s /workspace/d d/inside"
    )
    assert {line.split()[0] for line in left_out} == {"pipe", "absolute", "up", "loop", "sly"}
    assert set(files) == {"here", "d", "d/inside"}
    assert files["d/inside"].data == b".././d"


def test_a_link_out_of_a_host_folder_is_refused(tmp_path):
    (tmp_path / "secret").write_text("canary")
    (tmp_path / "skill").mkdir()
    (tmp_path / "skill/notes").symlink_to(tmp_path / "secret")
    with pytest.raises(CopyFailed, match="notes is a link that leads out"):
        read_folder(tmp_path / "skill")
