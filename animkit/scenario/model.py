"""A scenario as plain data: what the parser makes and the runner takes.

Times on the timeline are whole flicks. Arguments and options are as Python's API takes them,
except that an object, such as a target or a modifier, stays the name or table that the file has.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

from animkit.scenario.lines import KeyPath
from animkit.scenario.source import Source

DEFAULT_RATE = 60.0
DEFAULT_TOLERANCE = 1e-3

Table = dict[str, Any]


@dataclass(frozen=True)
class Call:
    time: int
    name: str  # a key of CALLS
    arguments: Table  # with the model and track that it acts on
    on: Table | None = None  # from `time` on, the events that it is made for
    once: bool = False
    after_event: int | None = None  # it is made inside the call or step before it
    raises: str | None = None
    where: KeyPath = field(default=(), compare=False)


@dataclass(frozen=True)
class Expectation:
    time: int
    name: str  # a key of CHECKS
    expected: Any
    subject: Table  # what is looked at: the model, track, joint and so on
    tolerance: float = DEFAULT_TOLERANCE
    where: KeyPath = field(default=(), compare=False)


@dataclass(frozen=True)
class Scenario:
    duration: int
    rate: float = DEFAULT_RATE
    steps: tuple[int, ...] = ()  # step lengths to repeat, in place of the rate
    role: Literal["server", "client"] = "server"
    skip_loop: bool = False
    assets: dict[str, str] = field(default_factory=dict)
    asset_folders: tuple[str, ...] = ()
    clips: dict[str, Table] = field(default_factory=dict)
    skeletons: dict[str, Table] = field(default_factory=dict)
    sheets: dict[str, Table] = field(default_factory=dict)
    graphs: dict[str, Table] = field(default_factory=dict)
    layers: dict[str, Table] = field(default_factory=dict)
    models: dict[str, Table] = field(default_factory=dict)
    parts: dict[str, Table] = field(default_factory=dict)
    bank: dict[str, Table] = field(default_factory=dict)
    invariants: Table = field(default_factory=dict)
    fuzz: Table = field(default_factory=dict)
    calls: tuple[Call, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    source: Source = field(default_factory=Source, compare=False)
