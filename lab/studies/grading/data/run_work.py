#!/usr/bin/env -S python3 -IS
"""Stops a program of the work's from reading the grader's files, except those passed to it.

It uses Landlock, which binds the program and all that it starts. This file runs in three ways: as
the command `run-work`, under the name of an interpreter on the PATH, and at the start of every
Python.
"""

# ruff: noqa: PTH110, PTH112, PTH113, PTH116, PTH118, PTH123, PTH208
import os
import sys

GRADER = "/grader"
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # the same on every machine
READ_FILE, REFER = 1 << 2, 1 << 13  # unless REFER is granted, no file can move to another folder


def came_with_the_work(path: str) -> bool:
    """Whether the file was in the work. A test that the grader copied in later is newer."""
    return (
        os.path.isfile(path)
        and os.path.realpath(path).startswith("/workspace/")
        and os.stat(path).st_ctime_ns <= os.stat("/run/grading/changed").st_ctime_ns
    )


def handed(arguments: list) -> set:
    """The grader's files that a program is given: by argument, variable, stdin, cwd or a link."""
    values = [value for name, value in os.environ.items() if name != "GRADER_FILES"]
    words = [*arguments, *values, "/dev/stdin", ".", *os.listdir()]
    words += [part for word in words for part in word.replace("=", ":").split(":") if part]
    paths = map(os.path.realpath, words)
    return {path for path in paths if f"{path}/".startswith(f"{GRADER}/")}


def shut_out(arguments: list) -> bool:
    """Applies the restriction, and returns whether this kernel and this Python could."""
    search = sys.path[:]
    sys.path[:] = [path for path in search if not path.startswith("/workspace")]
    try:
        import ctypes
        import struct
    except ImportError:
        return False
    finally:
        sys.path[:] = search

    syscall = ctypes.CDLL(None).syscall
    ruleset = syscall(CREATE_RULESET, struct.pack("Q", READ_FILE | REFER), ctypes.c_size_t(8), 0)
    if ruleset < 0:
        return False
    for path in {f"/{name}" for name in os.listdir("/")} - {GRADER} | handed(arguments):
        if os.path.exists(path):
            fd = os.open(path, os.O_PATH)
            rights = READ_FILE | REFER if os.path.isdir(path) else READ_FILE
            syscall(ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, fd), 0)
            os.close(fd)
    restricted = syscall(RESTRICT_SELF, ruleset, 0) == 0
    os.close(ruleset)
    return restricted


def at_python_start() -> None:
    script = sys.argv[0]
    if script == "-m":
        with open("/proc/self/cmdline", "rb") as command:
            words = os.fsdecode(command.read()).split("\0")[:-1]
        script = module_file(words[-len(sys.argv)])
    if came_with_the_work(script) or came_with_the_work(os.path.join(script or "-", "__main__.py")):
        shut_out(sys.argv[1:])


def module_file(name: str) -> str:
    """Where `python3 -m name` would be in the workspace."""
    path = name.replace(".", "/")
    return path if os.path.isdir(path) else f"{path}.py"


def main() -> None:
    import _signal

    folder, name = os.path.split(sys.argv[0])
    arguments, search = sys.argv[1:], os.get_exec_path()
    if name != "run-work":
        script = next((word for word in arguments if not word.startswith("-")), "")
        if came_with_the_work(script):
            shut_out(arguments)
        search = [path for path in search if path != folder]
    elif arguments:
        shut_out(arguments)
        name, *arguments = arguments
    else:
        sys.exit(not shut_out([]))
    for number in (_signal.SIGPIPE, _signal.SIGXFSZ):  # which Python ignores
        _signal.signal(number, _signal.SIG_DFL)
    for path in (os.path.join(each, name) for each in (["."] if "/" in name else search)):
        if os.path.isfile(path):
            os.execv(path, [name, *arguments])
    print(f"{name}: command not found", file=sys.stderr)
    sys.exit(127)


if __name__ == "__main__":
    main()
else:
    at_python_start()
