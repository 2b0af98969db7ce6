"""Finds the mistakes that parsing cannot see."""

from animkit.scenario.assets import Assets, load_assets
from animkit.scenario.model import Scenario
from animkit.scenario.modifiers import check_modifiers
from animkit.scenario.names import check_names
from animkit.scenario.source import Mistakes
from animkit.scenario.steps import check_times


def load_and_validate(scenario: Scenario) -> Assets:
    """Raises ScenarioError for mistakes."""
    mistakes = Mistakes(scenario.source)
    assets = load_assets(scenario, mistakes)
    validate(scenario, assets, mistakes)
    return assets


def validate(scenario: Scenario, assets: Assets, mistakes: Mistakes) -> None:
    """Raises ScenarioError for its own mistakes, together with those found earlier."""
    check_names(scenario, assets, mistakes)
    check_times(scenario, mistakes)
    mistakes.raise_any()  # a modifier can only be made once its joints are known
    check_modifiers(scenario, assets, mistakes)
    mistakes.raise_any()
