"""Renzora's .animsm files: one state machine, as RON."""

from animkit.formats.animsm.reader import Machine, is_machine, read_description
from animkit.formats.animsm.writer import to_bytes

__all__ = ["Machine", "is_machine", "read_description", "to_bytes"]
