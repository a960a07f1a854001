import pytest


def cases(every, *, slow):
    """The parameters `every`, of which those in `slow` are left to `pytest -m slow`."""
    assert set(slow) <= set(every)
    return [pytest.param(case, marks=[pytest.mark.slow] * (case in slow)) for case in every]
