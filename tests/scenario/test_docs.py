import re
from pathlib import Path

import pytest

from animkit.scenario.calls import CALLS
from animkit.scenario.checks import CHECKS, key_of
from animkit.scenario.fuzz_table import FUZZ_FIELDS
from animkit.scenario.modifiers import MODIFIERS
from animkit.scenario.parser import BANK_FIELDS, MODEL_FIELDS

PAGE = (Path(__file__).parents[2] / "docs/scenarios.md").read_text(encoding="utf-8")
SAMPLES = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("index", range(len(SAMPLES)))
def test_the_sample_scenarios_meet_their_expectations(run_text, index):
    trace = run_text(SAMPLES[index])
    assert trace.checks


def test_the_page_names_every_call_check_and_option():
    names = [*CALLS, *map(key_of, CHECKS), *MODIFIERS, *BANK_FIELDS, *MODEL_FIELDS]
    names += FUZZ_FIELDS.keys() - {"ik"}
    assert [name for name in names if f"`{name}`" not in PAGE] == []
