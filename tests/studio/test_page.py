"""The editor, as an animator clicks it in Chromium."""

import contextlib
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from inspector.chromium import browser as browser
from playwright.sync_api import expect
from studio.serving import serving

import animkit as ak

SUN = Path(__file__).parents[2] / "examples/sun.anim"
MARKUP = "<img src=x onerror=alert(1)></script>"
SCENARIO = """
format = 1
[models.Hero]
[graphs.Moves]
params = { speed = 0 }
triggers = ["wave"]
states = { idle = "Idle", walk = "Walk", wave = "Wave" }
transitions = [
  { from = "idle", to = "walk", when = { speed = { gt = 0.1 } } },
  { from = "walk", to = "wave", trigger = "wave" },
]
[bank]
Body = { id = "Moves" }
"""


@pytest.fixture
def edit(browser):
    """Opens a file in the editor. A script's error or a dialog then fails the test."""
    errors = []
    with contextlib.ExitStack() as stack:

        def open_file(path):
            link = stack.enter_context(serving(path)).link
            page = browser.new_page(viewport={"width": 1200, "height": 600})
            stack.callback(page.close)
            page.on("pageerror", lambda error: errors.append(error.stack))
            page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.accept()))
            # Drawing meshes in software takes most of the time, and the inspector's tests do it.
            page.add_init_script("WebGL2RenderingContext.prototype.drawElements = () => {}")
            page.goto(link)
            expect(page.locator("#clock")).to_contain_text(" s")
            return page

        yield open_file
    assert errors == []


@pytest.fixture
def sun(tmp_path):
    return Path(shutil.copy(SUN, tmp_path))


def at(page, time, length, row=0):
    """The axis has a margin of 10 pixels, and shows 6% more than the clip."""
    box = page.locator(".lane canvas").nth(row).bounding_box()
    return box["x"] + 10 + (box["width"] - 20) * time / (1.06 * length), box["y"] + 11


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def type_in(page, label, text):
    field = page.get_by_label(label, exact=True)
    field.fill(text)
    field.press("Enter")


def test_edits_that_are_clicked_reach_the_file_and_no_others(edit, sun):
    page = edit(sun)
    page.uncheck("#auto-save")
    page.select_option("#snap", label="0.25 s")
    drag(page, at(page, 2, 4), at(page, 2.8, 4))
    expect(page.locator("#readout")).to_have_text("rotation @ 2.750 s = (0°, 180°, 0°)")
    page.mouse.click(*at(page, 2.75, 4), button="right")
    expect(page.get_by_role("menuitemradio", checked=True)).to_contain_text("Ease In-Out")
    page.get_by_role("menuitemradio", name="Bounce Out").click()
    page.mouse.click(*at(page, 1, 4))
    page.fill("#marker-name", "dawn")
    page.click("#add-marker")
    page.mouse.click(*at(page, 4, 4))
    expect(page.locator("#readout")).to_contain_text("@ 4.000 s")
    page.keyboard.press("Delete")
    expect(page.locator("#readout")).to_be_empty()
    page.keyboard.press("Control+z")
    expect(page.locator("#redo")).to_be_enabled()
    expect(page.locator("#saved")).to_have_text("● Unsaved")
    assert sun.read_bytes() == SUN.read_bytes()

    page.keyboard.press("Control+s")
    expect(page.locator("#saved")).to_have_text("Saved")
    [clip] = ak.load(sun).clips.values()
    assert {target: list(keyed) for target, keyed in clip.channels.items()} == {"": ["rotation"]}
    keys = clip.channels[""]["rotation"]
    assert (clip.length, keys.times.tolist()) == (4, [0, 2.75, 4])
    assert keys.values.tolist() == [[0, 0, 0], [0, 180, 0], [0, 360, 0]]
    assert keys.interpolation == ("linear", "BounceOut", "linear")
    assert clip.markers == (ak.Marker(1, "dawn"), ak.Marker(2, "halfway"))


def test_parameters_and_clicks_change_the_state(edit, tmp_path):
    (tmp_path / "hero.toml").write_text(SCENARIO, encoding="utf-8")
    page = edit(tmp_path / "hero.toml")
    live = page.locator(".state.live text")
    expect(live).to_have_text("idle")
    type_in(page, "speed", "0,5")
    expect(live).to_have_text("walk")
    expect(page.locator("#transition")).to_contain_text("speed > 0.1")
    page.get_by_role("button", name="Fire wave").click()
    expect(live).to_have_text("wave")
    page.locator(".state").nth(1).click()
    expect(live).to_have_text("walk")


def test_the_next_steps_lead_from_no_file_to_a_recorded_clip(edit, tmp_path):
    page = edit(tmp_path / "lamp.anim")
    page.get_by_role("button", name="Create animation").click()
    page.fill("#clip-name", MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator(".clip")).to_contain_text(MARKUP)
    page.get_by_role("button", name="Add track").click()
    page.select_option("#track-property", label="Another property…")
    page.fill("#property-name", f"Light.{MARKUP}")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Add key").click()
    expect(page.locator(".lane")).to_contain_text(MARKUP)
    page.keyboard.press("End")
    page.click("#record")
    expect(page.locator("#clock")).to_have_text("1.000 s")
    field = page.get_by_label(f"Light.{MARKUP}", exact=True)
    field.scroll_into_view_if_needed()
    box = field.bounding_box()
    drag(page, (box["x"] + 10, box["y"] + 5), (box["x"] + 160, box["y"] + 5))
    expect(field).to_have_value("1.5")
    expect(page.locator("#values-hint")).to_contain_text("Each change is keyed")
    expect(page.locator("#saved")).to_have_text("Saved")  # by itself
    [clip] = ak.load(tmp_path / "lamp.anim").clips.values()
    keys = clip.channels[""][f"Light.{MARKUP}"]
    assert (clip.name, keys.times.tolist(), keys.values.tolist()) == (MARKUP, [0, 1], [0, 1.5])


def test_a_bar_splits_into_keys_and_a_changed_file_is_asked_about(edit, tmp_path):
    times, path = np.arange(1201) / 30, tmp_path / "dense.anim"
    ak.save(path, ak.Clip("Dense", {"": {"Light.power": ak.Keys(times, times)}}))
    page = edit(path)
    page.keyboard.press("Space")
    expect(page.locator("#clock")).not_to_have_text("0.000 s")
    page.mouse.click(*at(page, 20, 40))
    expect(page.locator("#clock")).to_have_text(re.compile(r"^(19\.9|20\.0)"))
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")
    expect(page.locator("#readout")).to_be_empty()
    page.mouse.wheel(0, -700)
    page.evaluate("new Promise(requestAnimationFrame)")
    page.mouse.click(*at(page, 20, 40))
    expect(page.locator("#readout")).to_contain_text("Light.power @ ")

    shutil.copy(SUN, path)
    page.keyboard.press("Delete")
    expect(page.locator("#conflict")).to_contain_text("has changed dense.anim")
    page.get_by_role("button", name="drop my edits").click()
    expect(page.locator(".clip")).to_contain_text("Sun")
    assert path.read_bytes() == SUN.read_bytes()
