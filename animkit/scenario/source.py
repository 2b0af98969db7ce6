"""Where a scenario came from, so that a mistake can be reported at its place."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from animkit._base.errors import AnimKitError, FormatError
from animkit.scenario.lines import KeyPath

MAX_MISTAKES_SHOWN = 20


class ScenarioError(FormatError):
    """Mistakes in a scenario. Each names the file, the line and the key."""

    def __init__(self, *mistakes: str) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes
        """Each mistake that was found."""

    def __str__(self) -> str:
        return "\n".join(self.mistakes)


@dataclass(frozen=True)
class Source:
    """Where a scenario came from, so that a message can give its file and line."""

    name: str = "scenario"
    folder: Path = Path()  # what the paths of assets are relative to
    lines: dict[KeyPath, int] = field(default_factory=dict, repr=False)
    text: str = field(default="", repr=False)

    def line(self, where: KeyPath) -> int | None:
        """The line of a key or, if it is absent, of the nearest table around it."""
        while where and where not in self.lines:
            where = where[:-1]
        return self.lines.get(where)

    def place(self, where: KeyPath, *, with_key: bool = True) -> str:
        """Such as ``hero.toml:12: bank.Walk.id``."""
        line = self.line(where)
        file = f"{self.name}:{line}" if line else self.name
        key = ".".join(part for part in where if isinstance(part, str))
        return f"{file}: {key}" if key and with_key else file


class Mistakes:
    """Collects mistakes, so that one run reports them together."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._found: dict[tuple[KeyPath, str], None] = {}  # a set that keeps its order

    def add(self, where: KeyPath, message: object) -> None:
        self._found[where, str(message)] = None

    @contextmanager
    def at(self, *where: str | int) -> Iterator[None]:
        """An AnimKitError in the block ends it, and becomes a mistake at that key."""
        try:
            yield
        except AnimKitError as error:
            self.add(where, error)

    def raise_any(self) -> None:
        if not self._found:
            return
        found = sorted(self._found, key=lambda mistake: self._source.line(mistake[0]) or 0)
        messages = [f"{self._source.place(where)}: {message}" for where, message in found]
        if (hidden := len(messages) - MAX_MISTAKES_SHOWN) > 1:
            messages[MAX_MISTAKES_SHOWN:] = [f"{self._source.name}: and {hidden} more mistakes"]
        raise ScenarioError(*messages)
