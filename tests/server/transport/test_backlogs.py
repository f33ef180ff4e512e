import time

import pytest

from anthill.actors.base.limits import Limiter
from anthill.protocol.settings import Limits
from anthill.server.transport.backlogs import Backlogs


class Connection:
    def __init__(self, address):
        self.address, self.is_dropped = address, False

    def drop(self):
        self.is_dropped = True


@pytest.fixture
def backlogs():
    limits = Limits(unsent_bytes=10, network_unsent_bytes=30, total_unsent_bytes=50)
    return Backlogs(Limiter(limits, time.time))


def hold(backlogs, address, count):
    connections = [Connection(address) for _ in range(count)]
    for connection in connections:
        backlogs.hold(connection, 10)
    return connections


def dropped(connections):
    return [index for index, connection in enumerate(connections) if connection.is_dropped]


def test_a_network_loses_the_connection_that_has_gone_longest_without_reading(backlogs):
    crowd = hold(backlogs, "203.0.113.1", 3)
    backlogs.hold(crowd[0], 9)
    assert dropped(crowd + hold(backlogs, "203.0.113.2", 1)) == [1]


def test_past_the_total_the_network_that_holds_most_loses_one(backlogs):
    first, crowd = hold(backlogs, "192.0.2.1", 1), hold(backlogs, "203.0.113.1", 3)
    everyone = first + crowd + hold(backlogs, "198.51.100.1", 2)
    assert dropped(everyone) == [1]
    for connection in everyone:
        backlogs.release(connection)
    assert backlogs.total == 0
