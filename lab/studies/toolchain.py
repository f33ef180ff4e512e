"""The programs and packages that a study's sandboxes have."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Literal

from attrs import frozen

from ..sandbox import PATH, CannotConfine, Entry, Files, Limits, Sandbox, open_sandbox

_PYTHON = {"python": Entry(b'#!/bin/sh\nexec python3 "$@"\n', 0o755)}  # where the system has none
SEARCH_PATH = f"/packages/bin:/node_modules/.bin:{PATH}"
_ENVIRONMENT = {
    "PATH": SEARCH_PATH,
    # Unlike PYTHONPATH, this still holds when a command sets PYTHONPATH itself.
    "PYTHONUSERBASE": "/run/python",
    # So that an install is quick, whether the package is there already or out of reach.
    "PIP_BREAK_SYSTEM_PACKAGES": "1",
    "PIP_RETRIES": "0",
    "npm_config_fetch_retries": "0",
}
_FIND = {
    "program": 'command -v -- "$1"',
    "module": (
        "python3 -c 'import importlib.util as u, sys; sys.exit(not u.find_spec(sys.argv[1]))' "
        '"$1"'
    ),
    "package": (
        'command -v -- "$1" || [ -d "/node_modules/$1" ] || python3 -c \'import sys, '
        "importlib.util as u, importlib.metadata as m; name = sys.argv[1]; "
        'name.isidentifier() and u.find_spec(name) or m.version(name)\' "$1"'
    ),
}


@frozen
class Toolchain:
    image: Path | None
    python_version: str
    packages: Path | None  # a `shared_folder` that `packages.install` filled

    def open(
        self,
        limits: Limits,
        workspace: Files | None = None,
        *,
        read_only: Mapping[str, Files] | None = None,
        env: Mapping[str, str] | None = None,
        python_startup: str = "",
        listens: bool = False,
    ) -> AbstractAsyncContextManager[Sandbox]:
        """As `open_sandbox`. Every Python inside first runs `python_startup`, as a .pth file."""
        mounts: dict[str, Files | Path] = dict(read_only or {})
        mounts["/tools"] = _PYTHON | (read_only or {}).get("/tools", {})
        startup = [python_startup]
        if self.packages:
            mounts["/packages"] = self.packages / "pip"
            mounts["/node_modules"] = self.packages / "node_modules"
            startup.append("import site; site.addsitedir('/packages')")
        site = f"lib/python{self.python_version}/site-packages/study.pth"
        mounts["/run/python"] = {site: Entry("\n".join(startup).encode())}
        return open_sandbox(
            limits,
            workspace,
            read_only=mounts,
            env={**_ENVIRONMENT, **(env or {})},
            image=self.image,
            listens=listens,
        )


async def python_version(image: Path | None) -> str:
    """The sandbox's, such as "3.11", which need not be the host's."""
    ask = ["python3", "-I", "-S", "-c", "import sys; print(*sys.version_info[:2], sep='.')"]
    async with open_sandbox(Limits(), image=image) as sandbox:
        result = await sandbox.run(ask, seconds=60)
    if result.status != 0:
        raise CannotConfine(f"python3 does not run in the sandbox: {result.shown(most=400)}")
    return result.stdout.decode().strip()


async def lacking(
    sandbox: Sandbox, kind: Literal["program", "module", "package"], names: Iterable[str]
) -> list[str]:
    """The names that the sandbox lacks. A module is Python's, and a package is pip's or npm's."""
    probe = ["bash", "-c", _FIND[kind], "bash"]
    return [
        name
        for name in dict.fromkeys(names)
        if (await sandbox.run([*probe, name], seconds=60)).status != 0
    ]


async def python_libraries(sandbox: Sandbox) -> frozenset[str]:
    """The names of the top-level modules that Python can find there, or looks for as it starts."""
    listing = (
        "import pkgutil, sys; print(*(each.name for each in pkgutil.iter_modules()), "
        "*getattr(sys, 'stdlib_module_names', ()), 'sitecustomize', 'usercustomize')"
    )
    result = await sandbox.run(["python3", "-c", listing], seconds=60)
    return frozenset(result.stdout.decode(errors="replace").split())
