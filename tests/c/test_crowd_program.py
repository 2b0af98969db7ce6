"""crowd.c also fails if a steady frame allocates, or a host's task system goes unused."""

import pytest


@pytest.fixture(scope="module")
def crowd(c_program):
    return c_program("tests/c/crowd.c")


@pytest.mark.parametrize("arguments", [["2"], ["5"], ["3", "host"]])
def test_threads_change_no_bit_and_steady_frames_allocate_nothing(crowd, arguments):
    assert crowd(*arguments) == crowd("1")


def test_plain_c_gives_the_same_bits(crowd, monkeypatch):
    widest = crowd("1")
    monkeypatch.setenv("ANIMKIT_SIMD", "scalar")
    assert crowd("1") == widest
