"""A record of a run, and the ways to export and compare it."""

from animkit.trace.trace import Event, Trace

__all__ = ["Event", "Trace"]
