"""Child processes on a core of their own, and what they use. Linux only."""

import os
import re
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

CACHE = platformdirs.user_cache_path("anthill-bench", ensure_exists=True)
SERVER_CORE, LOAD_CORE = min(os.sched_getaffinity(0)), max(os.sched_getaffinity(0))
LONGEST_LIFE_SECONDS = 1200
BURST_SECONDS, SECONDS_BETWEEN_BURSTS = 0.02, 0.15


@contextmanager
def scratch_folder():
    """In the cache, since /tmp may be in memory, where a commit would cost nothing."""
    with tempfile.TemporaryDirectory(dir=CACHE, prefix="scratch-") as name:
        yield Path(name)


class Process:
    def __init__(self, command, core, *, is_wrapped=False, **options):
        """With `is_wrapped`, the command may run the process to be measured as its child."""
        self.command = list(map(str, command))
        self._is_wrapped = is_wrapped
        self._log = tempfile.TemporaryFile("w+")  # noqa: SIM115 (closed on exit)
        self._child = subprocess.Popen(
            ["taskset", "--cpu-list", str(core), *self.command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
            **options,
        )
        self.pid = self._child.pid
        self._watchdog = threading.Timer(LONGEST_LIFE_SECONDS, self.kill)
        self._watchdog.start()

    def __enter__(self):
        return self

    def __exit__(self, _, error, __):
        if error:
            self._log.seek(0)
            error.add_note(f"\n{' '.join(self.command)} logged:\n{self._log.read()[-3000:]}")
        # A profiler writes its file only if what it runs ends in good order.
        self._signal(signal.SIGTERM if self._is_wrapped else signal.SIGKILL)
        self._watchdog.cancel()
        with suppress(BrokenPipeError), self._log, self._child:
            pass

    @property
    def has_failed(self):
        return bool(self._child.poll())

    def kill(self):
        self._signal(signal.SIGKILL)
        self._child.wait()

    def _signal(self, number):
        if self._child.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    @contextmanager
    def in_bursts(self):
        """Let it run only now and then, so that it always finds a batch of work, as if busy."""
        is_over = threading.Event()

        def stop_and_go():
            while not is_over.wait(BURST_SECONDS):
                self._signal(signal.SIGSTOP)
                is_over.wait(SECONDS_BETWEEN_BURSTS)
                self._signal(signal.SIGCONT)

        thread = threading.Thread(target=stop_and_go)
        thread.start()
        try:
            yield
        finally:
            is_over.set()
            thread.join()

    def write_line(self, line):
        with suppress(BrokenPipeError):  # `read_until` then says that it has stopped
            print(line, file=self._child.stdin, flush=True)

    def read_until(self, pattern):
        for line in self._child.stdout:
            if found := re.search(pattern, line):
                return found[0]
        raise RuntimeError(f"{' '.join(self.command)} has stopped")

    def wait_for_url(self):
        self.url = self.read_until(r"http://127\.0\.0\.1:\d+")
        if self._is_wrapped:
            children = Path(f"/proc/{self.pid}/task").glob("*/children")
            self.pid = int("".join(path.read_text() for path in children) or self.pid)
        return self

    def cpu_seconds(self):
        """User and system time of every thread, from the clock that `clock_getcpuclockid` names."""
        return time.clock_gettime(~self.pid << 3 | 2)

    def resident_kb(self):
        return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[1])


class Meter:
    """The time that passes in a `with` block, and the CPU time that each process uses in it."""

    def __init__(self, *processes):
        self._processes = processes

    def __enter__(self):
        self._before = [process.cpu_seconds() for process in self._processes]
        self._started = time.perf_counter()
        return self

    def __exit__(self, *_):
        self.seconds = time.perf_counter() - self._started
        self.cpu = {
            process: process.cpu_seconds() - before
            for process, before in zip(self._processes, self._before, strict=True)
        }
