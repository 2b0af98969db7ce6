"""Rusty Object Notation, apart from what any one kind of file means by it."""

from animkit.formats.ron.parser import parse
from animkit.formats.ron.value import Value
from animkit.formats.ron.writer import Map, Variant, dumps

__all__ = ["Map", "Value", "Variant", "dumps", "parse"]
