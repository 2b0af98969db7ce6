"""Drives the page in Chromium, and compares what it shows with the trace."""

import io
import pickle
import re

import pytest
from hypothesis.stateful import rule
from matplotlib.image import imread
from playwright.sync_api import expect

import animkit as ak
from animkit.inspector import packing
from animkit.testing import KitMachine, search

HOSTILE = "</script><img src=x onerror=alert(1)>"

FAILING = """
format = 1
duration = 4
[models.Idler]
[models.Hero]
[bank]
Walk = { id = "builtin#Walk" }
[[at]]
time = 1
call = "play"
model = "Hero"
name = "Walk"
fade = 2
[[expect]]
time = 1.55
model = "Hero"
track = "Walk"
weight = 1
[[expect]]
time = 3
model = "Idler"
joint = "Head"
position = [9, 9, 9]
"""


@pytest.fixture(scope="module")
def trace():
    """A graph that starts to walk at 0.5 s, below a layer and an IK control, beside a bystander."""
    mannequin, world = ak.builtin(), ak.World()
    world.assets["graph"] = ak.Graph(
        mannequin.clips,
        params={"speed": 0},
        states={"idle": "Idle", "walk": "Walk", "run": "Run"},
        transitions=[
            {"from": "*", "to": "run", "when": {"speed": {"gt": 3}}},
            {"from": "idle", "to": "walk", "when": {"speed": {"gt": 0.1}}, "fade": 1},
        ],
    )
    kit = ak.Kit(world)
    kit.register_layer("Arms", mask="UpperTorso", weight=0.75)
    kit.register("Move", id="graph", fade_in=0)
    kit.register("Swing", id="builtin#Swing", layer="Arms", markers=["Impact"])
    hero = world.spawn("Hero", mannequin.skeleton)
    rig = kit.attach_rig(hero)
    rig.play("Move")
    world.spawn("Bystander", mannequin.skeleton).set("position", (40, 0, 0))
    recorded = world.record()
    world.run(0.5)
    rig.set_parameter("Move", "speed", 1.5)
    rig.play("Swing", fade=0.6)
    rig.ik("Look", end_effector="Head", target=(2, 5, -3), fade_in=0.8)
    hero.tween("position", (0, 0, -3), 1.5)
    world.run(1.5)
    recorded.stop()
    return recorded


@pytest.fixture
def failing(tmp_path):
    (tmp_path / "s.toml").write_text(FAILING)
    return ak.run(tmp_path / "s.toml", check=False)


def at_frame(page, frame):
    expect(page.locator("#frame")).to_have_text(re.compile(f"^frame {frame} of"))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def rows(page, selector):
    """The number that each visible row shows, by its kind and name."""
    texts = page.locator(f"{selector}:visible").evaluate_all(
        "rows => rows.map(row => ['.kind', '.name', '.value'].map("
        "part => row.querySelector(part).textContent))"
    )
    numbers = [row for row in texts if re.fullmatch(r"[-\d.]+%?", row[2])]
    return {(kind, name): float(value.rstrip("%")) for kind, name, value in numbers}


def position(page):
    return [float(n) for n in re.findall(r"[-\d.]+", page.inner_text("#joint-position"))]


def close_to(expected, decimals=3):
    return pytest.approx(expected, abs=0.5001 * 10**-decimals)


def test_scrubbing_shows_the_values_of_the_trace_in_every_view(show, trace):
    page = show(trace.html())
    ruler = page.locator("#ruler").bounding_box()
    page.mouse.move(ruler["x"] + 30, ruler["y"] + 5)
    page.mouse.down()
    page.mouse.move(ruler["x"] + ruler["width"] / 2, ruler["y"] + 90, steps=3)
    page.mouse.up()
    at_frame(page, 60)
    press(page, *[","] * 6)
    at_frame(page, 54)
    assert page.inner_text("#clock") == "0.900 s"

    x, y, z = trace.property("Hero", "position")[54]
    assert rows(page, ".lane") == close_to(
        {
            ("track", "Move"): 1,
            ("track", "Swing"): trace.weight("Hero", "Swing")[54],
            ("layer", "Arms"): 0.75,
            ("ik", "Look"): trace.ik_weight("Hero", "Look")[54],
            ("param", "speed"): 1.5,
            ("prop", "position[0]"): x,
            ("prop", "position[1]"): y,
            ("prop", "position[2]"): z,
        }
    )
    assert page.text_content(".state.live text") == "walk"
    assert page.text_content(".edge.taken title").startswith("idle → walk")
    assert page.inner_text("#transition") == "idle → walk at 0.500 s: speed > 0.1, fading for 1 s"
    assert page.inner_text("#parameters").split() == ["speed", "1.500"]

    kinds = set()
    for joint, part in [("Head", "rotation"), ("RightUpperArm", "rotation"), ("Head", "scale")]:
        page.select_option("#joint", str(trace.skeleton("Hero").index(joint)))
        page.select_option("#part", part)
        page.evaluate("new Promise(requestAnimationFrame)")
        shares = {
            (kind, "Rest pose" if kind == "rest" else name): 100 * curve[54]
            for (kind, name), curve in trace.shares("Hero", joint, part).items()
            if curve[54]
        }
        assert rows(page, ".share") == close_to(shares, 1)
        assert position(page) == close_to(trace.joint_path("Hero", joint)[54])
        kinds |= {kind for kind, _ in shares}
    assert kinds == {"track", "rest", "layer", "ik"}


def test_the_keys_step_play_and_zoom(show, trace):
    page = show(trace.html())
    for key, frame in [
        ("End", 120),
        ("ArrowLeft", 119),
        ("Home", 0),
        ("ArrowRight", 1),
        (".", 2),
        ("Shift+ArrowRight", 12),
        ("]", 30),  # the calls
        ("]", 31),  # the first sample in the state that they led to
    ]:
        press(page, key)
        at_frame(page, frame)

    press(page, "End", "Shift+ArrowLeft", "Space")
    at_frame(page, 120)
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")
    page.check("#loop")
    press(page, "Space")
    expect(page.locator("#frame")).not_to_have_text(re.compile("^frame (0|120) "))
    expect(page.locator("#play")).to_have_attribute("aria-label", "Pause")
    press(page, "Space")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")

    press(page, "Home", "+")  # 2 s / 1.6 are left, so the middle is at 0.625 s
    page.click("#ruler")
    expect(page.locator("#frame")).to_have_text(re.compile("^frame 3[78] "))


def test_a_click_picks_a_joint_and_a_drag_orbits(show):
    world = ak.World()
    world.spawn("Post", ak.Skeleton(["foot", "top"], [-1, 0], [(0, 0, 0), (0, 1, 0)]))
    page = show(world.record().html())
    assert position(page) == [0, 0, 0]
    picture = "document.querySelector('#skeleton').toDataURL()"
    box, before = page.locator("#skeleton").bounding_box(), page.evaluate(picture)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.09  # it fills four fifths
    page.mouse.move(x - 60, y)
    page.mouse.down()
    page.mouse.move(x, y)
    page.mouse.up()
    page.evaluate("new Promise(requestAnimationFrame)")
    assert page.evaluate(picture) != before
    assert position(page) == [0, 0, 0]
    page.mouse.click(x, y)
    expect(page.locator("#joint option:checked")).to_have_text("top")
    assert position(page) == [0, 1, 0]


def test_names_stay_text_in_a_notebook_s_frame(show):
    mannequin, world = ak.builtin(), ak.World()
    clip = mannequin.clips["Walk"].replace(name=HOSTILE)
    world.assets["g"] = ak.Graph([clip], params={HOSTILE: 1})
    kit = ak.Kit(world)
    kit.register(HOSTILE, id="g")
    recorded = world.record()
    names = [HOSTILE, *mannequin.skeleton.names[1:]]
    skeleton = ak.Skeleton(names, mannequin.skeleton.parents)
    kit.attach_rig(world.spawn("<!--<script>$title", skeleton)).play(HOSTILE)
    world.run(0.1)
    html = recorded._repr_html_()
    assert html.startswith('<iframe sandbox="allow-scripts" ')
    frame = show(html)
    assert frame.locator("#model").text_content() == "<!--<script>$title"
    assert HOSTILE in frame.locator(".lane .name").all_text_contents()
    assert f"{HOSTILE}/{HOSTILE}" in frame.locator(".share .name").all_text_contents()
    for place in ("#joint option", "#graph-track", "#parameters dt", ".state title", "#log"):
        assert HOSTILE in frame.locator(place).first.text_content()
    assert frame.locator("img").count() == 0


def test_it_opens_at_the_first_failure_and_goes_to_the_next(show, failing):
    page = show(failing.html())
    assert page.inner_text("#failure-text") == (
        "At 1.550 s on Hero: expected Walk weight = 1, got 0.275"
    )
    assert rows(page, ".lane") == {("track", "Walk"): 0.275}
    press(page, "f")
    at_frame(page, 180)
    chosen = page.locator("#model option:checked, #joint option:checked").all_text_contents()
    assert [name.strip() for name in chosen] == ["Idler", "Head"]
    assert "No track plays a graph" in page.inner_text("#graph-status")


def test_a_search_s_failure_opens_at_the_check_that_only_it_makes(show):
    class Machine(KitMachine):
        bank = {"Walk": {"id": "builtin#Walk"}}  # noqa: RUF012
        stock_rules = ()

        @rule()
        def walk(self):
            track = self.rig.play("Walk", fade=1)
            self.world.step(0.25)
            if track.weight_current < 1:
                raise AssertionError("too slow")

    page = show(pickle.loads(pickle.dumps(search(Machine))).html())
    assert page.inner_text("#failure-text") == "At 0.250 s: AssertionError: too slow"
    assert rows(page, ".lane") == {("track", "Walk"): 0.25}


def test_a_large_trace_is_thinned_but_keeps_its_failures(show, failing, monkeypatch):
    monkeypatch.setattr(packing, "MAX_NUMBERS", 20_000)
    monkeypatch.setattr(packing, "MAX_MODELS", 1)
    page = show(failing.html())
    stride = int(re.search(r"1 sample in (\d+)", page.inner_text("#notices"))[1])
    assert stride > 1
    assert "1 of 2 models" in page.inner_text("#notices")
    at_frame(page, 93)
    press(page, ",")
    at_frame(page, 92)
    press(page, "Home", ".")
    at_frame(page, stride)


def test_sprites_respawns_and_empty_traces(show):
    world = ak.World()
    recorded = world.record()
    assert "no model" in show(recorded.html()).inner_text("#pose-empty")

    sheet = ak.SpriteSheet("a.png", columns=4, rows=2, clips={"run": {"range": [4, 7], "fps": 10}})
    world.assets.update(sheet.clips)
    kit = ak.Kit(world)
    kit.register("run", id="run")
    hero = world.spawn("Hero", ak.builtin().skeleton)
    kit.attach_rig(world.spawn("Coin", sheet=sheet)).play("run")
    world.step(0.05)
    hero.destroy()
    world.step(0.1)
    world.spawn("Hero", ak.builtin().skeleton).set("position", (1e7, 0, -0.25))
    world.step(0.1)

    page = show(recorded.html())
    at_frame(page, 1)
    press(page, ".")
    expect(page.locator("#pose-empty")).to_contain_text("Hero has no pose now")
    press(page, ".")
    expect(page.locator("#pose-empty")).to_be_hidden()
    assert position(page) == close_to(recorded.joint_path("Hero", "LowerTorso")[3], 1)
    page.select_option("#model", label="Coin")
    expect(page.locator("#sprite-caption")).to_have_text("Frame 6 of a.png")
    picture = imread(io.BytesIO(page.locator("#sprite").screenshot()))
    (height, width, _), margin = picture.shape, 12
    cell = height / 2 - margin
    columns = [round(width / 2 + cell * column) for column in (-1.5, -0.5, 0.5, 1.5)]
    lower_row = picture[round(height / 2 + cell / 5), columns, 0]  # above each cell's number
    assert (lower_row < 0.5).tolist() == [False, False, True, False]


def test_the_theme_follows_the_system_until_it_is_switched(show, trace):
    page = show(trace.html())
    body = page.locator("body")
    light = body.evaluate("body => getComputedStyle(body).color")
    page.emulate_media(color_scheme="dark")
    expect(body).not_to_have_css("color", light)
    page.click("#theme")
    expect(body).to_have_css("color", light)
    page.emulate_media(color_scheme="light")
