"""The browser, for the inspector's tests and the editor's."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 30_000  # milliseconds, which only a failing test spends


@pytest.fixture(scope="module")
def browser():
    """For one module, since Playwright's event loop is in the way of the notebooks' own."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("no chromium on PATH; apt-get install chromium")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("LD_PRELOAD", raising=False)  # `make sanitize` means it for Python alone
        driver = sync_playwright().start()
    expect.set_options(timeout=PATIENCE)
    try:
        yield driver.chromium.launch(executable_path=chromium)
    finally:
        driver.stop()
