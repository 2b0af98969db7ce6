"""What a caller of ``load`` can ask of a reader."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LoadOptions:
    all_nodes: bool
