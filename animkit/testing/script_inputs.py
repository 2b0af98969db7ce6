"""Which of a script's inputs a search varies, and over which values."""

import re
from typing import Any

from animkit._base.errors import did_you_mean
from animkit.renzora.surroundings import CLICKS, INPUT_VALUES
from animkit.scenario.model import Scenario
from animkit.scenario.source import Mistakes

Values = dict[str, tuple[Any, ...]]

# By the kind of function that a script reads the control with.
CONTROL_VALUES: Values = {
    "button": (True, False),
    "axis": (1.0, 0.0, -1.0, 0.5),
    "stick": ((1.0, 0.0), (0.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0), (0.5, 0.5)),
}

_COMMENT_OR_TEXT = re.compile(
    r"""--(?:\[(=*)\[.*?(?:\]\1\]|\Z)|[^\n]*)|("[^"\n]*"|'[^'\n]*')""", re.S
)


def words_of(source: str) -> set[str]:
    """Those outside its comments."""
    words = set(re.findall(r"\w+", _COMMENT_OR_TEXT.sub(lambda m: m[2] or " ", source)))
    # The gamepad's functions take an axis or a button by the rest of its global's name.
    if words & {"gamepad_axis", "gamepad_button", "gamepad_button_just_pressed"}:
        words |= {f"gamepad_{word}" for word in words}
    for side in ("left", "right"):
        if f"gamepad_{side}_stick" in words:
            words |= {f"gamepad_{side}_x", f"gamepad_{side}_y"}
    return words | {button for button, click in CLICKS.items() if click in words}


def inputs_to_vary(scenario: Scenario, sources: dict[str, str]) -> dict[str, Values]:
    """By model. Raises ScenarioError for a name in ``[fuzz.inputs]`` that no script has."""
    words = {model: words_of(source) for model, source in sources.items()}
    chosen: Values = scenario.fuzz.get("inputs", {})
    mistakes, every_word = Mistakes(scenario.source), sorted(set().union(*words.values()))
    for name in chosen.keys() - every_word:
        problem = f"no script has this name{did_you_mean(name, every_word)}"
        mistakes.add(("fuzz", "inputs", name), problem)
    mistakes.raise_any()

    def of(model: str) -> Values:
        values = _given_by_scenario(scenario, model)
        for name, usual in INPUT_VALUES.items():
            values[name] = (*usual, *values.get(name, ()))
        varied = {
            name: tuple(dict.fromkeys(each))
            for name, each in values.items()
            if len(set(each)) > 1 and name not in CLICKS.values()
        }
        return {name: each for name, each in (varied | chosen).items() if name in words[model]}

    return {model: of(model) for model in sources}


def _given_by_scenario(scenario: Scenario, model: str) -> Values:
    """Other numbers might be ones that the game never gives. A flag has both its values."""
    tables = [scenario.models[model].get("inputs", {})]
    for call in scenario.calls:
        if call.name == "script.set_inputs" and call.arguments["model"] == model:
            tables.append(call.arguments["inputs"])
    values: Values = {}
    for name, value in (item for table in tables for item in table.items()):
        more = (False, True) if isinstance(value, bool) else (value,)
        values[name] = (*values.get(name, ()), *more)
    return values
