"""The keys of a ``[bank.NAME]`` table, which follow from the bank options' kinds."""

from animkit.assets.bank import option_kinds as kinds
from animkit.assets.bank.config import OPTIONS
from animkit.scenario import fields as f
from animkit.scenario.fields import Field

_BY_KIND: dict[type[kinds.Kind], Field] = {
    kinds.Flag: f.FLAG,
    kinds.Seconds: f.SECONDS,
    kinds.Name: f.NAME,
    kinds.Names: f.each(f.NAME, "a list of names"),
    kinds.Priority: f.PRIORITY,
    kinds.Looped: f.FLAG,
    kinds.LoopMode: f.LOOP,
    kinds.Axes: f.NAME,
    kinds.Markers: f.of_type(list, "a list of marker names and {name, time, value, until} tables"),
}


def _field(option: str, kind: kinds.Kind) -> Field:
    if isinstance(kind, kinds.Number):
        return f.between(kind.least, kind.most)
    if type(kind) is kinds.Choice:
        return f.one_of(option, *kind.codes)
    return _BY_KIND[type(kind)]


BANK_FIELDS = {option: _field(option, kind) for option, kind in OPTIONS.items()}
BANK_FIELDS["id"] = f.required(BANK_FIELDS["id"])
