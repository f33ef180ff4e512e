"""What macOS does differently, through stand-ins for its system calls."""

import fcntl
import resource

from anthill.protocol.keys import write_key
from anthill.server.process import allow_many_sockets


def test_the_limit_on_descriptors_rises_where_the_hard_one_is_called_unlimited(monkeypatch):
    limits, most = [256, resource.RLIM_INFINITY], 24_576

    def set_limit(_, wanted):
        if not 0 <= wanted[0] <= most:
            raise ValueError("current limit exceeds maximum limit")
        limits[:] = wanted

    monkeypatch.setattr(resource, "getrlimit", lambda _: tuple(limits))
    monkeypatch.setattr(resource, "setrlimit", set_limit)
    allow_many_sockets()
    assert 0.85 * most < limits[0] <= most and limits[1] == resource.RLIM_INFINITY


def test_a_key_and_its_folder_are_flushed_from_the_drives_cache(tmp_path, monkeypatch):
    commands = []
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda _, command: commands.append(command))
    write_key(tmp_path / "some.key", "secret")
    assert commands == [51, 51]
