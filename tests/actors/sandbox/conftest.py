import pytest

from tests.programs import need


@pytest.fixture(autouse=True)
def bubblewrap():
    return need("bwrap")
