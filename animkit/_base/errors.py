"""The exceptions that animkit raises."""

import contextlib
import difflib
import re
import sys
from collections.abc import Iterable, Iterator

from animkit._base.printable import shell_program

_NEAR = 0.6  # the share of their letters that two names have in common
_SHORTEST_PART = 3  # fewer letters turn up in a longer name by chance
_FEW_NAMES = 6


class AnimKitError(Exception):
    """The base of every animkit error."""


class ArgumentError(AnimKitError, ValueError):
    """A value that the call cannot take: NaN, a negative fade, a wrong type or shape."""


class LimitError(ArgumentError):
    """A value beyond one of the documented limits."""


class UnknownNameError(AnimKitError, KeyError):
    """A name that nothing has. The message suggests a near one, if there is any."""

    __str__ = Exception.__str__  # KeyError would wrap the message in quotes


class DestroyedError(AnimKitError):
    """Use of something that was destroyed, or of a closed world."""


class StateError(AnimKitError):
    """A valid call that cannot be made now."""


class OutOfMemoryError(AnimKitError, MemoryError):
    """An allocation failed, and nothing was changed."""


class FormatError(AnimKitError):
    """A file that cannot be read. The message names the file and the place in it."""


class MissingFileError(FormatError, FileNotFoundError):
    """A path at which there is no file."""


def nearest_name(name: str, known: Iterable[str]) -> str | None:
    """The known name that a mistyped, shortened or lengthened one most likely meant, if any."""
    typed = name[:100].casefold()
    by_folded = {candidate.casefold(): candidate for candidate in known}
    # A prefix such as "mixamorig:" or "builtin#" that two names share makes them no more alike.
    namespace = re.sub(r"[^:#/.]*$", "", typed)
    if siblings := {
        key.removeprefix(namespace): candidate
        for key, candidate in by_folded.items()
        if key.startswith(namespace)
    }:
        typed, by_folded = typed.removeprefix(namespace), siblings
    near = difflib.get_close_matches(typed, by_folded, n=1, cutoff=_NEAR) or [
        key
        for key in by_folded
        if min(len(key), len(typed)) >= _SHORTEST_PART and (typed in key or key in typed)
    ]
    return by_folded[min(near, key=len)] if near else None


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """``; did you mean "Walk"?`` to end a message with.

    When nothing is near, it is ``; choose from "Walk", "Run"`` if there are few names, else "".
    """
    names = dict.fromkeys(known)
    if (nearest := nearest_name(name, names)) is not None:
        return f'; did you mean "{nearest}"?'
    if 0 < len(names) <= _FEW_NAMES:
        return "; choose from " + ", ".join(f'"{choice:.100}"' for choice in names)
    return ""


def spell_apart(value: float, *limits: float, digits: int = 6) -> str:
    """The value in ``digits`` digits, or as many more as it takes not to read as a limit."""
    others = [limit for limit in limits if limit != value]
    while digits < 17 and any(f"{value:.{digits}g}" == f"{other:.{digits}g}" for other in others):
        digits += 1
    return f"{value:.{digits}g}"


@contextlib.contextmanager
def place(where: str) -> Iterator[None]:
    """Starts the message of an error with where it arose."""
    try:
        yield
    except AnimKitError as error:
        raise type(error)(f"{where}: {error}") from None


def how_to_install(extra: str) -> str:
    """Names this very Python, whose pip finds animkit installed and adds only the extra."""
    return f'run: {shell_program(sys.executable)} -m pip install "animkit[{extra}]"'
