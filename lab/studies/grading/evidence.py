"""What the judge is shown of a run: its answer, its files and its transcript."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from attrs import evolve, frozen

from ...sandbox import Entry, Files, read_folder, tmpfs_bytes
from ..spec import RunLimits, Task, require_library
from ..store import Event
from ..toolchain import Toolchain
from ..work import Work, as_text, changed_names, is_by_product

MOST_FILES = 60
_DOCUMENTS = (b"PK\x03\x04", b"%PDF-")
_READER = Entry((Path(__file__).parent / "data/read_document.py").read_bytes())


@frozen
class Exhibit:
    title: str
    text: str
    whole: bool = True


async def gather(
    task: Task,
    before: Files,
    work: Work,
    transcript: Sequence[Event],
    toolchain: Toolchain,
    limits: RunLimits,
) -> list[Exhibit]:
    changed = changed_names(before, work.files)
    states = {name: "changed" if name in before else "added" for name in changed}
    states |= {name: "removed" for name in changed if name not in work.files}
    asked = " ".join([task.prompt, *task.criteria])

    def rank(name: str) -> tuple[bool, bool, bool]:
        base = name.rpartition("/")[2]
        return base not in asked, is_by_product(name), base not in work.answer

    # A file that the task names may be the input that the work must agree with.
    names = [
        name
        for name, entry in work.files.items()
        if entry.kind != "folder"
        and (not rank(name)[0] or (name in states and not is_by_product(name)))
    ]
    shown = {name: work.files[name] for name in sorted(names, key=rank)[:MOST_FILES]}
    texts = await _documents(shown, toolchain, limits)
    listing = "\n".join(f"{states[name]}: {name}" for name in sorted(changed, key=rank))
    exhibits = [
        Exhibit("Final answer", work.answer),
        Exhibit("Transcript", "\n".join(_steps(transcript))),
        Exhibit("List of changes", listing or "None.", whole=len(names) <= MOST_FILES),
    ]
    for name, entry in shown.items():
        kind = "Target of the link" if entry.kind == "link" else "File"
        title = f"{kind} {name!r} ({states.get(name, 'as given')})"
        if (text := texts.get(name, as_text(entry))) is None:
            text = f"[{len(entry.data):,} bytes that are not text, from {entry.data[:12]!r} on]"
            exhibits.append(Exhibit(title, text, whole=False))
        else:
            exhibits.append(Exhibit(title, text))
    return exhibits


def fit(exhibits: list[Exhibit], characters: int) -> list[Exhibit]:
    """Cuts the longest to one length, so that a large file never crowds out a small one."""
    share = characters
    for count, size in enumerate(sorted(len(each.text) for each in exhibits)):
        share = characters // (len(exhibits) - count)
        if size > share:
            break
        characters -= size

    def cut(text: str) -> str:
        head, tail = text[: share - share // 3], text[len(text) - share // 3 :]
        return f"{head}\n[{len(text) - share:,} characters cut]\n{tail}"

    return [
        each if len(each.text) <= share else Exhibit(each.title, cut(each.text), whole=False)
        for each in exhibits
    ]


def _steps(transcript: Sequence[Event]) -> Iterator[str]:
    """Without the loading of the skill, which would tell the judge the arm."""
    in_shell = False
    for event in transcript:
        if event.kind == "call":
            in_shell = event.text.startswith("shell: ")
        if event.kind == "reply" and event.text:
            yield f"assistant: {event.text}"
        elif event.kind in ("call", "result") and in_shell:
            yield event.text


async def _documents(files: Files, toolchain: Toolchain, limits: RunLimits) -> dict[str, str]:
    """The text of each spreadsheet, document and PDF. A hostile one harms only a sandbox."""
    names = [name for name, entry in files.items() if entry.data.startswith(_DOCUMENTS)]
    if not names:
        return {}
    numbered = {str(index): files[name] for index, name in enumerate(names)}
    room = evolve(limits, disk_mb=(tmpfs_bytes(numbered) >> 20) + 16, output_kb=1024)
    texts: dict[str, str] = {}
    async with toolchain.open(room, numbered, read_only={"/reader": reader_files()}) as sandbox:
        for number, name in zip(numbered, names, strict=True):
            argv = ["python3", "/reader/read_document.py", number]
            result = await sandbox.run(argv, seconds=limits.grader_seconds)
            if result.status == 0:
                texts[name] = result.stdout.decode(errors="replace")
    return texts


@cache
def reader_files() -> Files:
    """The script, beside copies of the host's libraries, which are plain Python."""
    files = {"read_document.py": _READER}
    for library in ("openpyxl", "et_xmlfile", "pypdf"):
        found = read_folder(require_library(library), skip=["__pycache__"])
        files |= {f"{library}/{name}": entry for name, entry in found.items()}
    return files
