"""Tells whether a file's position channels add to OFFSET or replace it. Exporters do both."""

import logging
from pathlib import Path

from animkit.formats.bvh.hierarchy import Joint
from animkit.formats.options import BvhPositions
from animkit.formats.transforms import Floats

# A reading is taken without a warning if it misses by less than this share of the other's miss.
_CLEAR_LEAD = 0.5

_log = logging.getLogger("animkit")


def guess_positions(joints: list[Joint], columns: Floats, path: Path) -> BvhPositions:
    """A joint stays near its rest position, so its values lie near either 0 or OFFSET."""
    bones = _offsets_and_values([joint for joint in joints if joint.parent >= 0], columns)
    # A root wanders, so it decides only where no bone can.
    evidence = bones or _offsets_and_values(joints, columns)
    if not evidence:
        return "add"  # both readings give the same poses
    if_added = sum(abs(offset) * _miss(values, 0) for offset, values in evidence)
    if_replaced = sum(abs(offset) * _miss(values, offset) for offset, values in evidence)
    guess: BvhPositions = "add" if if_added < if_replaced else "replace"
    if min(if_added, if_replaced) >= _CLEAR_LEAD * max(if_added, if_replaced):
        _log.warning(
            "%s: the numbers do not tell whether position channels add to OFFSET or replace it; "
            'read as bvh_positions="%s"',
            path,
            guess,
        )
    return guess


def _offsets_and_values(joints: list[Joint], columns: Floats) -> list[tuple[float, Floats]]:
    return [
        (joint.offset[axis], columns[column])
        for joint in joints
        for axis, column in joint.channels.get("position", ())
        if joint.offset and joint.offset[axis]
    ]


def _miss(values: Floats, rest: float) -> float:
    """How far ``rest`` lies outside the range of the values."""
    return float(max(values.min() - rest, rest - values.max(), 0))
