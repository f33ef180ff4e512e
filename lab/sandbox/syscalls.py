"""A seccomp filter for what namespaces do not separate, and for memory that no limit would see."""

import errno
import socket
import struct

# Each call's number on x86_64, then on aarch64.
_DENIED = {
    # The host's session keyring is inherited.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # These could take over the supervisor.
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
    # These hold memory that belongs to no process.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    # Wide parts of the kernel that ordinary tools do without.
    "bpf": (321, 280),
    "io_uring_setup": (425, 425),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}
_SOCKET = (41, 198)
_AUDIT_ARCH = (0xC000003E, 0xC00000B7)
MACHINES = ("x86_64", "aarch64")

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCH, _FIRST_ARGUMENT = 0, 4, 16  # offsets in struct seccomp_data
_X32_CALLS = 0x40000000


def _step(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)


_ALLOW = _step(_RETURN, 0x7FFF0000)
_DENY = _step(_RETURN, 0x00050000 | errno.ENOSYS)  # as on an old kernel, so programs fall back


def seccomp_filter(machine: str) -> bytes:
    column = MACHINES.index(machine)
    steps = [_step(_LOAD, _ARCH), _step(_IF_EQUAL, _AUDIT_ARCH[column], skip_if_true=1), _DENY]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_AT_LEAST, _X32_CALLS, skip_if_false=1), _DENY]
    for numbers in _DENIED.values():
        steps += [_step(_IF_EQUAL, numbers[column], skip_if_false=1), _DENY]
    steps += [_step(_IF_EQUAL, _SOCKET[column], skip_if_true=1), _ALLOW]
    # Only the families that a network namespace separates. A virtual machine's vsock is not one.
    steps.append(_step(_LOAD, _FIRST_ARGUMENT))
    for family in (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK):
        steps += [_step(_IF_EQUAL, family, skip_if_false=1), _ALLOW]
    return b"".join([*steps, _DENY])
