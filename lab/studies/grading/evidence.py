"""What the judge is shown of a run: its answer, its files and its transcript."""

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from ...models import Image
from ...sandbox import Files
from ..spec import RunLimits, Task
from ..store import Event
from ..toolchain import Toolchain
from ..work import Work, as_text, changed_names, is_by_product
from .documents import Document, read_documents

MOST_FILES = 60
# The strictest of the providers take 5 MB in one image and 20 MB in a request, after base64.
LARGEST_IMAGE_BYTES = 3_700_000
MOST_IMAGE_BYTES = 14_000_000


@frozen
class Exhibit:
    title: str
    text: str
    whole: bool = True
    images: tuple[Image, ...] = ()
    has_all_images: bool = True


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
    documents = await read_documents(shown, toolchain, limits)
    listing = "\n".join(f"{states[name]}: {name}" for name in sorted(changed, key=rank))
    exhibits = [
        Exhibit("Final answer", work.answer),
        Exhibit("Transcript", "\n".join(_steps(transcript))),
        Exhibit("List of changes", listing or "None.", whole=len(names) <= MOST_FILES),
    ]
    for name, entry in shown.items():
        kind = "Target of the link" if entry.kind == "link" else "File"
        title = f"{kind} {name!r} ({states.get(name, 'as given')})"
        read = documents.get(name) or Document(as_text(entry), has_all_pages=True)
        unread = f"[{len(entry.data):,} bytes that are not text, from {entry.data[:12]!r} on]"
        text, whole = (unread, False) if read.text is None else (read.text, True)
        exhibits.append(Exhibit(title, text, whole, read.pages, read.has_all_pages))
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
        each if len(each.text) <= share else evolve(each, text=cut(each.text), whole=False)
        for each in exhibits
    ]


def fit_images(exhibits: list[Exhibit], most: int) -> list[Exhibit]:
    """Takes every first page before any second, so that a long file crowds out no other."""
    kept: list[list[Image]] = [[] for _ in exhibits]
    room = MOST_IMAGE_BYTES
    for page in range(most):
        for exhibit, images in zip(exhibits, kept, strict=True):
            if len(images) == page < len(exhibit.images) and sum(map(len, kept)) < most:
                image = exhibit.images[page]
                if len(image.data) <= min(room, LARGEST_IMAGE_BYTES):
                    images.append(image)
                    room -= len(image.data)
    return [
        each
        if len(images) == len(each.images)
        else evolve(each, images=tuple(images), has_all_images=False)
        for each, images in zip(exhibits, kept, strict=True)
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
