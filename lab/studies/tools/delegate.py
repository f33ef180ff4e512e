"""The delegated step: once a run, the host shows a pinned file to a model that has no tools."""

import hashlib
from contextlib import suppress
from pathlib import Path

import trio
from attrs import define

from ...models import ContextOverflow, Model, ModelError, Prompt
from ...sandbox import Entry, Sandbox
from ..ledger import Ledger
from ..spec import Delegate

MOST_QUESTION_BYTES = 2000
CLIENT = {"delegate": Entry((Path(__file__).parent / "data/delegate.py").read_bytes(), 0o755)}


class _Refused(Exception):
    pass


@define
class DelegateServer:
    """Answers the `delegate` command of one run's sandbox."""

    step: Delegate
    model: Model
    sandbox: Sandbox
    ledger: Ledger
    used: bool = False
    error: ModelError | None = None

    async def serve(self) -> None:
        assert self.sandbox.listener
        while True:
            async with await self.sandbox.listener.accept() as caller:
                with suppress(trio.BrokenResourceError):
                    await self._attend(caller)

    async def _attend(self, caller: trio.SocketStream) -> None:
        question = b""
        with trio.move_on_after(5):
            while len(question) <= MOST_QUESTION_BYTES and (more := await caller.receive_some()):
                question += more
        try:
            message = f"answer\n{await self._answer(question)}"
        except _Refused as refusal:
            message = f"refused\n{refusal}"
        with trio.move_on_after(5):
            await caller.send_all(message.encode(errors="replace"))

    async def _answer(self, question: bytes) -> str:
        if self.used:
            raise _Refused("the delegated step can be started only once a run")
        if len(question) > MOST_QUESTION_BYTES:
            raise _Refused(f"a question can have at most {MOST_QUESTION_BYTES} bytes")
        self.used = True
        prompt = f"{await self._reference()}\n\n{question.decode(errors='replace')}".strip()
        try:
            with self.sandbox.off_the_clock():
                reply = await self.ledger.ask(
                    "delegate",
                    self.model,
                    self.step.prompt,
                    [Prompt(prompt)],
                    max_tokens=self.step.max_tokens,
                )
        except ContextOverflow:
            self.ledger.note("flag", "The delegated step was too long for its model.")
            raise _Refused("the file and the question are too long for the model") from None
        except ModelError as error:
            self.error = error
            raise _Refused("the model gave no answer") from None
        return reply.text + ("\n[cut at the cap on tokens]" if reply.cut_short else "")

    async def _reference(self) -> str:
        fetched = await self.sandbox.run(["cat", "--", self.step.file], seconds=10)
        if fetched.status != 0:
            fault = f"{self.step.file} could not be read ({fetched.ending})"
        elif hashlib.sha256(fetched.stdout).hexdigest() != self.step.sha256:
            fault = f"{self.step.file} does not have the pinned hash"
        else:
            return fetched.stdout.decode(errors="replace")
        self.ledger.note("flag", f"The delegated step was refused: {fault}.")
        raise _Refused(fault)
