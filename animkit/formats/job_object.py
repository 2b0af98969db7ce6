"""Windows's job objects, which limit the processes in them and can end them."""

import ctypes
import sys
from ctypes import c_int, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

assert sys.platform == "win32"

_EXTENDED_LIMIT_INFORMATION = 9
_LIMIT_PROCESS_TIME, _LIMIT_PROCESS_MEMORY = 0x2, 0x100
_DIE_ON_UNHANDLED_EXCEPTION, _KILL_ON_JOB_CLOSE = 0x400, 0x2000
_PROCESS_TERMINATE, _PROCESS_SET_QUOTA = 0x1, 0x100
_TICKS_PER_SECOND = 10_000_000


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

    _fields_ = (
        ("process_time", c_int64),
        ("job_time", c_int64),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("active_processes", c_uint32),
        ("affinity", c_size_t),
        ("classes", c_uint32 * 2),
        ("io_counters", c_uint64 * 6),
        ("process_memory", c_size_t),
        ("job_memory", c_size_t),
        ("peaks", c_size_t * 2),
    )


def _function(name: str, result: Any, *parameters: Any) -> Any:
    def checked(returned: int | None, *_: object) -> int:
        if not returned:
            raise ctypes.WinError(ctypes.get_last_error())
        return returned

    function: Any = ctypes.WinDLL("kernel32", use_last_error=True)[name]
    function.restype, function.argtypes, function.errcheck = result, parameters, checked
    return function


_create = _function("CreateJobObjectW", c_void_p, c_void_p, c_void_p)
_set = _function("SetInformationJobObject", c_int, c_void_p, c_int, c_void_p, c_uint32)
_assign = _function("AssignProcessToJobObject", c_int, c_void_p, c_void_p)
_open_process = _function("OpenProcess", c_void_p, c_uint32, c_int, c_uint32)
_close = _function("CloseHandle", c_int, c_void_p)


class Job:
    """Its processes end when it is closed, as it is when its owner dies in any way."""

    def __init__(self) -> None:
        self._handle = _create(None, None)
        self._set(_Limits())

    def add(self, pid: int) -> None:
        process = _open_process(_PROCESS_TERMINATE | _PROCESS_SET_QUOTA, False, pid)
        try:
            _assign(self._handle, process)
        finally:
            _close(process)

    def limit(self, memory: int, seconds: int) -> None:
        """For each process: the bytes that it commits, and its time in user mode."""
        flags = _LIMIT_PROCESS_TIME | _LIMIT_PROCESS_MEMORY
        ticks = seconds * _TICKS_PER_SECOND
        self._set(_Limits(flags=flags, process_time=ticks, process_memory=memory))

    def close(self) -> None:
        _close(self._handle)

    def _set(self, limits: _Limits) -> None:
        limits.flags |= _KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION  # and shows no dialog
        _set(self._handle, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits))
