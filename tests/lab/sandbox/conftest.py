import pytest

from tests.support.programs import need


@pytest.fixture(autouse=True)
def bubblewrap():
    return need("bwrap")
