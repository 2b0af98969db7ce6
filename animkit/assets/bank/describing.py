"""A bundle's bank and layers as plain data, in the words of a scenario."""

import dataclasses
from typing import Any

from animkit.assets.bank.config import AnimConfig
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Marker, Priority


def config_table(config: AnimConfig) -> dict[str, Any]:
    """The fields that are not at their defaults."""
    return {
        field.name: _plain(given)
        for field in dataclasses.fields(config)
        if (given := getattr(config, field.name)) != field.default
    }


def layer_tables(bundle: Bundle) -> dict[str, dict[str, Any]]:
    """A reference is the name of one of the bundle's clips."""
    names = {clip: name for name, clip in reversed(bundle.clips.items())}
    return {
        name: {
            key: names[given] if key == "reference" else _plain(given)
            for key, given in layer.items()
            if given is not None
        }
        for name, layer in bundle.layers.items()
    }


def _plain(given: object) -> Any:
    if isinstance(given, Marker):
        fields = given._asdict() | {"value": given.value or None, "until": given.until}
        return {key: value for key, value in fields.items() if value is not None}
    if isinstance(given, tuple):
        return [*map(_plain, given)]
    return given.name.title() if isinstance(given, Priority) else given
