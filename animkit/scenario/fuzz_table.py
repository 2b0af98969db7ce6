"""The ``[fuzz]`` table: which calls a search makes, and with what."""

from animkit.scenario import fields as f
from animkit.scenario.calls import CALLS
from animkit.scenario.game_table import ARGUMENTS

_NOT_OPTIONS = ("model", "name", "label", "stale")

IK_OPTIONS = {key: kind for key, kind in CALLS["rig.ik"].fields.items() if key not in _NOT_OPTIONS}

FUZZ_FIELDS = {
    "calls": f.list_of(f.NAME, "a list of calls"),
    "animations": f.list_of(f.NAME, "a list of names from the bank"),
    "ik": f.table_of(f.table_with(IK_OPTIONS)),
    "properties": f.table_of(f.list_of(f.PROPERTY, "a list of values")),
    "inputs": f.table_of(f.list_of(f.PROPERTY, "a list of values")),
    "fades": f.list_of(f.SECONDS, "a list of seconds"),
    "speeds": f.list_of(f.SPEED, "a list of speeds"),
    "weights": f.list_of(f.WEIGHT, "a list of weights"),
    "remotes": f.table_of(f.each(ARGUMENTS, "a list of lists of arguments")),
    "steps": f.list_of(f.SECONDS, "a list of seconds"),
}
FUZZ = f.table_with(FUZZ_FIELDS)
