"""The memory and CPU time that a process may spend on a file, as each system limits them."""

import functools
import math
import os
import signal
import sys
import time

import psutil

BASE_BYTES, BYTES_PER_BYTE = 512 << 20, 200
BASE_SECONDS, BYTES_PER_SECOND = 20, 100_000

if sys.platform == "win32":
    from animkit.formats.job_object import Job

    _OUT_OF_TIME = (0xC0000044, 1816)  # STATUS_QUOTA_EXCEEDED and ERROR_NOT_ENOUGH_QUOTA

    @functools.cache
    def _own_job() -> Job:
        job = Job()
        job.add(os.getpid())
        return job

    def _enforce(memory: int, seconds: int) -> None:
        _own_job().limit(memory, seconds)

    def _cause(status: int) -> str:
        return f"exit status {status:#x}"

else:
    import resource

    _OUT_OF_TIME = (-signal.SIGXCPU,)
    # The limit is on addresses, of which macOS's allocator reserves far more than it uses.
    _RESERVED = 4 << 30 if sys.platform == "darwin" else 0

    def _enforce(memory: int, seconds: int) -> None:
        for kind, wanted in (
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_CPU, seconds),
            (resource.RLIMIT_AS, memory + _RESERVED),
        ):
            most = resource.getrlimit(kind)[1]
            allowed = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
            resource.setrlimit(kind, (allowed, most))

    def _cause(status: int) -> str:
        return str(signal.strsignal(-status)) if status < 0 else f"exit status {status}"


_limits: tuple[int, int] | None = None


def start(memory: int = BASE_BYTES, seconds: int = BASE_SECONDS) -> None:
    """From now on, this process may take that many more bytes and seconds."""
    global _limits
    _limits = psutil.Process().memory_info().vms + memory, math.floor(time.process_time()) + seconds
    _enforce(*_limits)


def allow_for(size: int) -> None:
    """Widens the budget, if there is one, for a file of this many bytes."""
    global _limits
    if _limits is not None:
        _limits = _limits[0] + size * BYTES_PER_BYTE, _limits[1] + size // BYTES_PER_SECOND
        _enforce(*_limits)


def why_it_ended(status: int) -> str:
    """What is wrong with a file whose reader ended with this status."""
    if status in _OUT_OF_TIME:
        return "top level: it takes longer than the limit for its size"
    problem = f"it is damaged or beyond the limits, and its library gave up ({_cause(status)})"
    return f"top level: {problem}"
