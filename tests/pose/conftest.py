import pytest

import animkit as ak


@pytest.fixture
def on_each_instruction_set(monkeypatch):
    """Calls a function under each instruction set that this machine has, and lists the results."""

    def run(function):
        results = []
        for name in ("scalar", "sse2", "avx2", "avx512", "neon"):
            monkeypatch.setenv("ANIMKIT_SIMD", name)
            try:
                assert ak.simd() == name
            except ak.ArgumentError:
                continue
            results.append(function())
        if len(results) < 2:
            pytest.skip("this machine has only one instruction set")
        return results

    return run
