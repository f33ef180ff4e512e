from random import Random

import pytest

from tests.faults import fuzz

INPUTS = {"calls": 1000, "transports": 200, "settings": 200, "studies": 300, "records": 300}


@pytest.mark.parametrize("target", INPUTS)
def test_mangled_input_gets_a_result_or_a_clear_refusal(target, tmp_path):
    outcomes = fuzz.TARGETS[target](tmp_path, INPUTS[target], Random(1))
    assert outcomes.total() == INPUTS[target]
    assert len(outcomes) > 1  # it neither passes everything nor stops at the first check
