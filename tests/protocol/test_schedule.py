from itertools import islice, pairwise

from hypothesis import given
from hypothesis import strategies as st

from anthill.protocol.contests.schedule import official_slots
from anthill.protocol.times import format_time, parse_time


def test_the_official_week():
    slots = islice(official_slots(parse_time("2027-01-05T12:00")), 4)
    assert [
        (slot.game, *(format_time(t)[5:13] for t in (slot.starts_at, slot.closes_at, slot.ends_at)))
        for slot in slots
    ] == [
        ("trust", "01-04T00", "01-06T18", "01-07T00"),
        ("trust", "01-07T00", "01-09T18", "01-10T00"),
        ("rps", "01-10T00", "01-10T23", "01-11T00"),
        ("trust", "01-11T00", "01-13T18", "01-14T00"),
    ]


@given(st.integers(0, 2**33))
def test_the_slots_hold_now_and_leave_no_gap(now):
    slots = list(islice(official_slots(now), 5))
    assert slots[0].starts_at <= now < slots[0].ends_at
    assert all(one.ends_at == following.starts_at for one, following in pairwise(slots))


def test_no_slot_starts_from_the_end_date_on():
    slots = official_slots(parse_time("2027-01-04"), end_date=parse_time("2027-01-10"))
    assert [slot.game for slot in slots] == ["trust", "trust"]
