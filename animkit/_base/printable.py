"""Text to show in a terminal or a picture: users' own, made safe, and counts."""

import re
import shlex
import sys
import unicodedata

_JOINERS = "\u200c\u200d"  # part of the spelling in Persian, Indic scripts and emoji


def printable(text: str, limit: int | None = None) -> str:
    """The text with control characters written as escapes, cut in the middle to `limit`."""
    if not text.isprintable():
        text = "".join(map(_visible, text))
    if limit is not None and len(text) > limit:
        tail = (limit - 3) // 2  # names often differ only at their ends
        text = f"{text[: limit - 3 - tail]}...{text[-tail:]}"
    return text


def shell_word(path: str) -> str:
    """The path as it would be typed in a command on this system."""
    if sys.platform == "win32":  # cmd knows only double quotes, which no path there holds
        return path if re.fullmatch(r"[\w.:\\/-]+", path) else f'"{path}"'
    return shlex.quote(path)


def shell_program(path: str) -> str:
    """The path as it would be typed to start a command on this system."""
    if sys.platform == "win32":  # PowerShell takes a line that starts with a quote for a string
        return "\\".join(part and shell_word(part) for part in path.split("\\"))
    return shell_word(path)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _visible(character: str) -> str:
    if character.isprintable() or character in _JOINERS or unicodedata.category(character) == "Zs":
        return character
    return character.encode("unicode_escape").decode()
