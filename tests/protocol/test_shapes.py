"""A value that does not fit is explained in plain words."""

from datetime import date
from typing import Annotated, Any

import pytest
from attrs import field, make_class
from msgspec import Meta

from anthill.protocol.settings import Chance, Count, Seconds
from anthill.protocol.shapes import ShapeError, shape

Word = Annotated[str, Meta(min_length=1, max_length=5)]


@pytest.mark.parametrize(
    ("kind", "value", "message"),
    [
        (Seconds, "1h", "expected a number that is above 0 and at most 2,592,000, not '1h'"),
        (Chance, 5, "expected a number from 0 to 1, not 5"),
        (Chance, float("nan"), "expected a number from 0 to 1, not nan"),
        (Count | None, 2.5, "expected a whole number from 1 to 1,000,000,000, not 2.5"),
        (int, True, "expected a whole number, not true"),
        (int, "a key that was pasted here by mistake", "expected a whole number, not text"),
        (Chance, 10**20, "expected a number from 0 to 1, not so long a number"),
        (bool, "yes", "expected true or false, not 'yes'"),
        (str, ["a"], "expected text, not a list"),
        (str, None, "expected text, not null"),
        (str, date(2027, 1, 1), "expected text, not a date"),
        (Word, "", "must not be empty"),
        (Word, "abcdef", "expected at most 5 characters, not 6"),
        (Annotated[Word, Meta(pattern="^a", extra={"expected": "an a"})], "b", "expected an a"),
        (Annotated[str, Meta(pattern="^a")], "b", "expected text of the form ^a"),
        (dict[str, Any], "{", 'expected named values, as in {"name": 1}'),
        (dict[str, Any], 3, 'expected named values, as in {"name": 1}'),
    ],
)
def test_the_error_names_the_field_and_says_what_it_takes(kind, value, message):
    holder = make_class("Holder", {"it": field(type=kind)})
    with pytest.raises(ShapeError) as caught:
        shape({"it": value}, holder)
    assert str(caught.value) == f"it: {message}"


@pytest.mark.parametrize("kind", [bool, bool | None, Annotated[bool, Meta(description="A flag.")]])
def test_false_in_quotes_is_false(kind):
    assert shape({"it": "false"}, make_class("Holder", {"it": field(type=kind)})).it is False
