"""The ``bundle`` key, which stands for the tables that a baked file holds."""

from dataclasses import replace

from animkit._base.errors import AnimKitError
from animkit.assets.bank.describing import config_table, layer_tables
from animkit.formats.ids import load_cached
from animkit.scenario.controls import NOTHING
from animkit.scenario.model import Scenario
from animkit.scenario.source import ScenarioError


def with_bundle(scenario: Scenario, file: str) -> Scenario:
    """What the scenario has of its own replaces what the file has under that name."""
    try:
        bundle = load_cached(file, scenario.source.folder, {})
    except AnimKitError as error:
        raise ScenarioError(f"{scenario.source.place(('bundle',))}: {error}") from None
    assets = dict.fromkeys((config.id for config in bundle.bank.values()), NOTHING)
    assets |= {name: f"{file}#{name}" for name in bundle.motions}
    own = {*scenario.clips, *scenario.graphs}
    bank = {name: config_table(config) for name, config in bundle.bank.items()}
    body = {"skeleton": NOTHING if bundle.skeleton is None else file}
    body |= {} if bundle.sheet is None else {"sheet": file}
    has_body = bundle.skeleton is not None or bundle.sheet is not None
    return replace(
        scenario,
        assets={id: to for id, to in assets.items() if id not in own} | scenario.assets,
        layers=layer_tables(bundle) | scenario.layers,
        bank=bank | scenario.bank,
        models={
            name: body | model if has_body and not model.keys() & {"skeleton", "sheet"} else model
            for name, model in scenario.models.items()
        },
        smooth_fades=scenario.smooth_fades or bundle.smooth_fades,
    )
