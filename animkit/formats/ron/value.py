"""A value that was read from RON text, and knows where it stood."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from animkit._base.errors import AnimKitError, FormatError, did_you_mean


class Source(NamedTuple):
    name: str
    text: str

    def place(self, offset: int) -> str:
        line = self.text.count("\n", 0, offset) + 1
        column = offset - self.text.rfind("\n", 0, offset)
        return f"{self.name}: line {line}, column {column}"

    def error(self, offset: int, problem: str) -> FormatError:
        return FormatError(f"{self.place(offset)}: {problem}")


class Value:
    """Each method gives the value as one type, or raises a FormatError with line and column.

    ``name`` is what stands before the parentheses of a struct or a tuple. A bare name, such as
    ``Linear``, is an empty tuple of that name.
    """

    __slots__ = ("_data", "_offset", "_source", "kind", "name")

    def __init__(self, source: Source, offset: int, kind: str, data: Any, name: str = "") -> None:
        self._source = source
        self._offset = offset
        self._data = data
        self.kind = kind  # "number", "string", "bool", "list", "map", "tuple" or "struct"
        self.name = name

    @property
    def place(self) -> str:
        return self._source.place(self._offset)

    def error(self, problem: str) -> FormatError:
        return self._source.error(self._offset, problem)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turns an error in what is made of this value into a FormatError at its place."""
        try:
            yield
        except AnimKitError as error:
            raise self.error(str(error)) from None

    def _expect(self, kind: str) -> Any:
        if self.kind != kind:
            raise self.error(f"expected a {kind}, got {self.name[:100] or f'a {self.kind}'}")
        return self._data

    def number(self) -> float:
        return float(self._expect("number"))

    def string(self) -> str:
        return str(self._expect("string"))

    def boolean(self) -> bool:
        return bool(self._expect("bool"))

    def elements(self) -> list["Value"]:
        """Of a list."""
        return list(self._expect("list"))

    def entries(self) -> list[tuple["Value", "Value"]]:
        """Of a map."""
        return list(self._expect("map"))

    def _sized(self, count: int) -> list[Any]:
        found: list[Any] = self._expect("tuple")
        if len(found) != count:
            raise self.error(f"expected {count} in parentheses, got {len(found)}")
        return found

    def members(self, count: int) -> list["Value"]:
        """Of a tuple, or of a variant such as ``Eased(BackOut)``."""
        return [
            Value(self._source, self._offset, "number", item) if type(item) is float else item
            for item in self._sized(count)
        ]

    def unwrapped(self) -> "Value":
        """What a tuple of one holds, as for Rust's ``Name("Door")``; any other value itself."""
        is_wrapper = self.kind == "tuple" and len(self._data) == 1
        return self.members(1)[0] if is_wrapper else self

    def numbers(self, count: int) -> list[float]:
        """Of a tuple."""
        return [item if type(item) is float else item.number() for item in self._sized(count)]

    def plain_numbers(self) -> list[float]:
        """Of a number, or of a tuple of numbers without a name. Any other value has none."""
        if self.kind == "number":
            return [self.number()]
        items = self._data if self.kind == "tuple" and not self.name else []
        is_plain = all(type(item) is float or item.kind == "number" for item in items)
        return self.numbers(len(items)) if items and is_plain else []

    def variant(self, what: str, choices: Any) -> str:
        """The value's name, which must be among ``choices``."""
        if self.name not in choices:
            if not self.name:
                raise self.error(f"expected the name of the {what}, got a {self.kind}")
            raise self.error(f'unknown {what} "{self.name:.100}"{did_you_mean(self.name, choices)}')
        return self.name

    def option(self) -> "Value | None":
        """What ``Some`` holds, or None. ``Some`` may be left out."""
        if self.name == "None":
            return None
        return self.members(1)[0] if self.name == "Some" else self

    def fields(self) -> dict[str, "Value"]:
        """Of a struct."""
        if self.kind == "tuple" and not self._data:
            return {}
        found: dict[str, Value] = self._expect("struct")
        return found

    def field(self, name: str) -> "Value":
        fields = self.fields()
        if name not in fields:
            raise self.error(f'the field "{name}" is missing')
        return fields[name]

    def listed(self, name: str) -> list["Value"]:
        """The elements of a field that is empty by default."""
        found = self.fields().get(name)
        return [] if found is None else found.elements()
