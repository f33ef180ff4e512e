"""A program in any language as a player: a view goes in as a line of JSON, an answer comes out."""

import logging
import os
import shlex
import signal
import subprocess
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import trio
from attrs import Factory, define, frozen

from ...protocol import wire
from ...protocol.client import Answer, PlayerView, Refusal
from ...protocol.client.answers import AnswerLines, read_answer_line
from ...protocol.nurseries import plain_nursery
from .. import sandbox
from .player import BadPlayer, NoMove, Player, Trace

logger = logging.getLogger(__name__)
_MOST_LOGGED_BYTES = 65_536
_LAST_WORDS_BYTES = 300
_GRACE_SECONDS = 1
_LARGEST_FOLDER_MB = 128


@frozen
class _Running:
    stdin: trio.abc.SendStream
    stdout: trio.abc.ReceiveStream
    stderr: trio.abc.ReceiveStream
    wait: Callable[[], Awaitable[sandbox.Result]]


@define
class _CommandPlayer:
    command: str
    program: _Running
    lines: AnswerLines
    _lines_owed: int = 0
    _has_repeated: bool = False
    _last_words: bytes = b""
    _stderr_ended: trio.Event = Factory(trio.Event)

    async def __call__(self, view: PlayerView, trace: Trace) -> Answer:
        request = wire.encode(view)
        trace.prompt = request.decode()
        try:
            await self.drop_repeats()
            self._lines_owed += 1
            with suppress(trio.BrokenResourceError):
                await self.program.stdin.send_all(request + b"\n")
            line = await self._latest_line()
            trace.replies.append(line)
            return read_answer_line(line, view)
        except Refusal as refusal:
            hint = "Anything but an answer belongs on stderr."
            raise NoMove(f"{self.command}: {refusal} {hint}") from None

    async def drop_repeats(self) -> None:
        if not self._lines_owed and await self.lines.drop_repeats() and not self._has_repeated:
            self._has_repeated = True
            logger.warning("%s printed an answer twice. Repeats are ignored.", self.command)

    async def _latest_line(self) -> str:
        """The answer to the latest request. Earlier lines came too late for their turns."""
        while (line := await self.lines.read()) is not None:
            self._lines_owed -= 1
            if not self._lines_owed:
                return line
        raise NoMove(f"{self.command} gave no answer: {await self._ending()}")

    async def _ending(self) -> str:
        ending = "it closed its output"
        with trio.move_on_after(_GRACE_SECONDS):
            result = await self.program.wait()
            ending = result.ending
            self._last_words += result.stderr
            await self._stderr_ended.wait()
        last_line = self._last_words.decode(errors="replace").strip().rpartition("\n")[2]
        return f"{ending}. {last_line}".strip()

    async def relay_stderr(self) -> None:
        """A program whose stderr nobody reads would block."""
        room = _MOST_LOGGED_BYTES
        async for data in self.program.stderr:
            self._last_words = (self._last_words + data)[-_LAST_WORDS_BYTES:]
            for line in data[:room].decode(errors="replace").splitlines():
                logger.info("%s: %s", self.command, line)
            room = max(0, room - len(data))
        self._stderr_ended.set()


@asynccontextmanager
async def open_command(command: str, folder: Path | None, confined: bool) -> AsyncGenerator[Player]:
    """One run of the program, for one game. No shell reads `command`."""
    try:
        argv = shlex.split(command)
    except ValueError as error:
        raise BadPlayer(f"Cannot read the command {command!r}: {error}.") from None
    if not argv or "\0" in command:
        raise BadPlayer("The command is empty, or holds a null character.")
    start = _start_confined if confined else _start
    async with start(argv, folder) as program, plain_nursery() as nursery:
        player = _CommandPlayer(command, program, AnswerLines(program.stdout))
        nursery.start_soon(player.relay_stderr)
        yield player
        await program.stdin.aclose()
        with trio.move_on_after(_GRACE_SECONDS):
            await program.wait()
        try:
            await player.drop_repeats()
        except Refusal as refusal:
            logger.warning("%s: %s Its moves may have been played a turn late.", command, refusal)


@asynccontextmanager
async def _start(argv: list[str], folder: Path | None) -> AsyncGenerator[_Running]:
    pipe = subprocess.PIPE
    try:
        process = await trio.lowlevel.open_process(
            argv, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, start_new_session=True
        )
    except OSError as error:
        raise BadPlayer(f"Cannot run {error.filename or argv[0]}: {error.strerror}.") from None

    async def wait() -> sandbox.Result:
        return sandbox.Result(await process.wait())

    assert process.stdin and process.stdout and process.stderr
    async with process.stdin, process.stdout, process.stderr:
        try:
            yield _Running(process.stdin, process.stdout, process.stderr, wait)
        finally:
            with suppress(ProcessLookupError, PermissionError):  # macOS, once all have ended
                os.killpg(process.pid, signal.SIGKILL)
            with trio.CancelScope(shield=True):
                await process.wait()


@asynccontextmanager
async def _start_confined(argv: list[str], folder: Path | None) -> AsyncGenerator[_Running]:
    try:
        files = sandbox.read_folder(folder, _LARGEST_FOLDER_MB) if folder else _named_files(argv)
        async with sandbox.open_sandbox(sandbox.Limits(), files) as box:
            program = await box.start(argv)
            yield _Running(program.stdin, program.stdout, program.stderr, program.wait)
    except (sandbox.CannotConfine, sandbox.CopyFailed) as error:
        raise BadPlayer(str(error)) from None


def _named_files(argv: list[str]) -> sandbox.Files:
    """Only these go in, since the working folder may hold keys, results and rival programs."""
    files: sandbox.Files = {}
    for path in map(Path, argv):
        if not path.is_absolute() and os.path.isfile(path):  # noqa: PTH113 (takes any length)
            if path.resolve() != Path.cwd() / path:
                raise BadPlayer(f"{path} is a link, or lies outside. Give the program's folder.")
            files[str(path)] = sandbox.Entry(path.read_bytes(), 0o755)
    return files
