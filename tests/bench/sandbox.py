"""How fast a sandbox is ready and runs a command, beside Anthropic's sandbox-runtime.

The peer needs node, npm, socat and ripgrep, and is installed into a temporary folder.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import trio

from anthill.lab.sandbox import Limits, open_sandbox

STARTS, COMMANDS = 20, 50
MOST_READY_MS, LEAST_SPEED_UP = 100, 4
PEER = "@anthropic-ai/sandbox-runtime"

# As its documentation uses the library: set up once, then wrap and spawn each command.
PEER_SCRIPT = """
import { SandboxManager } from '@anthropic-ai/sandbox-runtime'
import { exec } from 'node:child_process'
import { promisify } from 'node:util'

await SandboxManager.initialize({
  network: { allowedDomains: [], deniedDomains: [] },
  filesystem: { denyRead: [], allowWrite: ['.'], denyWrite: [] },
})
const times = []
for (let count = 0; count < Number(process.argv[2]); count++) {
  const started = performance.now()
  const { stdout } = await promisify(exec)(await SandboxManager.wrapWithSandbox('echo hello'))
  times.push(performance.now() - started)
  if (stdout !== 'hello\\n') throw new Error(stdout)
}
await SandboxManager.reset()
console.log(JSON.stringify(times))
"""


async def time_ours():
    """Milliseconds for each start, up to its first command's end, and for each later command."""

    async def say_hello(sandbox, started):
        result = await sandbox.run(["bash", "-c", "echo hello"], seconds=10)
        assert result.stdout == b"hello\n", result
        return (time.perf_counter() - started) * 1000

    starts = []
    for _ in range(STARTS):
        started = time.perf_counter()
        async with open_sandbox(Limits()) as sandbox:
            starts.append(await say_hello(sandbox, started))
    async with open_sandbox(Limits()) as sandbox:
        return starts, [await say_hello(sandbox, time.perf_counter()) for _ in range(COMMANDS)]


def time_peer():
    """The peer's version, and milliseconds for each command."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        install = ["npm", "install", "--prefix", name, "--no-package-lock", "--ignore-scripts"]
        subprocess.run([*install, "--silent", PEER], check=True)
        (folder / "bench.mjs").write_text(PEER_SCRIPT)
        (folder / "workspace").mkdir()
        command = ["node", "../bench.mjs", str(COMMANDS)]
        times = subprocess.check_output(command, cwd=folder / "workspace", timeout=120)
        package = json.loads((folder / "node_modules" / PEER / "package.json").read_text())
        return package["version"], json.loads(times)


def main():
    """Prints the medians, and returns whether both targets were shown to be met."""
    ready_ms, command_ms = map(statistics.median, trio.run(time_ours))
    print(f"sandbox ready:   {ready_ms:6.1f} ms  (target: at most {MOST_READY_MS})")
    print(f"shell command:   {command_ms:6.1f} ms")
    if missing := [name for name in ("node", "npm", "socat", "rg") if not shutil.which(name)]:
        print(f"sandbox-runtime: not measured; install {', '.join(missing)}")
        return False
    version, times = time_peer()
    peer_ms = statistics.median(times)
    print(f"sandbox-runtime: {peer_ms:6.1f} ms  (version {version})")
    print(f"speed-up:        {peer_ms / command_ms:6.1f} x   (target: at least {LEAST_SPEED_UP})")
    return ready_ms <= MOST_READY_MS and peer_ms / command_ms >= LEAST_SPEED_UP


if __name__ == "__main__":
    sys.exit(not main())
