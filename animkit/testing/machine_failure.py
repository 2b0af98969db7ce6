"""A shrunk failure: its report, and the scenario that repeats it."""

import dataclasses
import hashlib
import json
import pickle
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from animkit import inspector
from animkit._base.errors import AnimKitError, StateError
from animkit._base.printable import printable, shell_word
from animkit.formats.files import StrPath, relative_path, write_file
from animkit.formats.origins import ORIGINS
from animkit.scenario import ScenarioTrace, read_scenario
from animkit.scenario.replay import replay_finely

if TYPE_CHECKING:
    from animkit.testing.machine_base import Machine


@dataclasses.dataclass(frozen=True)
class Failure:
    """What ``search`` found. It pickles, so that it can come back from another process."""

    machine: str
    """The name of the machine's class."""
    seed: int | None
    """What finds it again, or None if pytest ran the machine itself."""
    error: BaseException
    """What the shrunk example raised."""
    rules: tuple[str, ...]
    """The shrunk rules, written as calls."""
    calls: tuple[str, ...]
    """The kit calls that they made, after those of the setup; or a game's stimuli."""
    _scenario: Callable[[Path], str] = dataclasses.field(repr=False, compare=False)
    _calls_are: str = dataclasses.field(default="made these kit calls", repr=False)

    @classmethod
    def _of(cls, machine: "Machine", error: BaseException, seed: int | None) -> Self:
        kind = type(machine)
        rules = tuple(
            f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"
            for name, arguments, *_ in machine._rules_run
        )
        note = "\n".join([f"{kind.__name__} failed with {_headline(error)}", "after:", *rules])
        calls, scenario = machine._record(note, error)
        return cls(kind.__name__, seed, error, rules, calls, scenario, kind._calls_are)

    def save(self, path: StrPath) -> Path:
        """Writes the kit calls as a scenario, or raises StateError if one cannot say them."""
        write_file(path, self._scenario(Path(path).parent).encode())
        return Path(path)

    def replay(self) -> ScenarioTrace:
        """That scenario and a second more, at 60 steps a second unless that changes the run."""
        with tempfile.TemporaryDirectory() as folder:
            return replay_finely(read_scenario(self.save(Path(folder, "failure.toml"))))

    def html(self, path: StrPath | None = None) -> str:
        """The inspector of the replay, open at the failure. With a path it is also saved."""
        page = inspector.render_replay(self.replay(), self.machine, _headline(self.error))
        if path is not None:
            inspector.save(page, path)
        return page

    def __str__(self) -> str:
        return f"{_headline(self.error)}\n{self._steps()}"

    def __getstate__(self) -> dict[str, Any]:
        try:
            error = pickle.loads(pickle.dumps(self.error))
        except Exception:  # a user's exception may hold anything
            error = AnimKitError(_headline(self.error))
        return vars(self) | {"error": error, "_scenario": _Written(self._scenario)}

    def _steps(self) -> str:
        seed = "" if self.seed is None else f" (seed {self.seed})"
        lines = [f"{self.machine} fails after these rules{seed}:"]
        lines += [f"  {rule}" for rule in self.rules or ["(none)"]]
        lines += [f"They {self._calls_are}:"]
        lines += [f"  {call}" for call in self.calls or ["(none)"]]
        return "\n".join(map(printable, lines))

    def _export(self, folder: StrPath) -> None:
        """Saves it under a name of its own, so that shards do not collide, and notes where."""
        steps = self._steps()
        name = re.sub(r"\W", "_", self.machine)
        path = Path(folder, f"{name}-{hashlib.sha256(steps.encode()).hexdigest()[:8]}.toml")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            outcome = f"Replay them with: animkit run {shell_word(str(self.save(path)))}"
        except (AnimKitError, OSError) as refusal:  # which must not hide the failure
            outcome = f"No scenario was saved: {refusal}"
        self.error.add_note(f"{steps}\n{outcome}")


class _Written:
    """A scenario without its world. It names files in full, since it may be saved anywhere."""

    def __init__(self, scenario: Callable[[Path], str]) -> None:
        self._text = self._refusal = ""
        try:
            with tempfile.TemporaryDirectory() as elsewhere:
                self._text = _with_full_paths(scenario(Path(elsewhere)), Path(elsewhere))
        except StateError as refusal:
            self._refusal = str(refusal)

    def __call__(self, folder: Path) -> str:
        if self._refusal:
            raise StateError(self._refusal)
        return self._text


def _with_full_paths(text: str, folder: Path) -> str:
    for file in {file for file, _ in ORIGINS.values()}:
        paths = relative_path(file, folder.resolve()), file.as_posix()
        relative, full = (json.dumps(path, ensure_ascii=False)[:-1] for path in paths)
        text = text.replace(relative, full)
    return text


def _headline(error: BaseException) -> str:
    return "\n".join(map(printable, f"{type(error).__name__}: {error}".splitlines()))
