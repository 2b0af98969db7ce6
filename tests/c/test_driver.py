"""The driver aborts when the library breaks a promise; docs/assurance.md lists them."""


def test_random_calls_keep_every_promise(drive):
    hashes = {line.split()[-1] for line in drive("random", 1, 1000).splitlines()}
    assert len(hashes) > 950


def test_each_allocation_may_fail_and_a_retry_reaches_the_same_state(drive):
    counts = [int(line.split()[2]) for line in drive("allocations", 1, 6).splitlines()]
    assert len(counts) == 6
    assert min(counts) > 100
