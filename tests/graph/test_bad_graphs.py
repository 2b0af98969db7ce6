import math
import re

import pytest
from graph.player import CLIPS, Player, go

import animkit as ak


def state(**fields):
    return {"states": {"a": fields}}


def transition(**fields):
    return {"transitions": [{**go("a", "b"), **fields}]}


def nested(depth):
    return {"lerp": ["a", nested(depth - 1)], "param": "speed"} if depth else "b"


def holding_itself():
    tree = nested(1)
    tree["lerp"][1] = tree
    return tree


def doubling(depth):
    """Each tree uses the one before it twice."""
    trees = {"t0": "a"}
    for i in range(depth):
        trees[f"t{i + 1}"] = {"lerp": [{"tree": f"t{i}"}] * 2, "param": "speed"}
    return {"trees": trees, **state(tree=f"t{depth}")}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"states": {}}, "at least one state"),
        ({"states": ["a"]}, "states must be a dict"),
        ({"states": {"walk": {}}}, 'state "walk": unknown clip "walk"'),
        ({"initial": "z"}, 'unknown state "z"'),
        ({"triggers": "go"}, "triggers must be a list"),
        ({"triggers": ["speed"]}, '"speed" is declared twice'),
        ({"triggers": [["go"]]}, "trigger"),
        ({"params": {"speed": "fast"}}, 'parameter "speed"'),
        ({"params": {"speed": math.nan}}, '"speed"'),
        ({"params": {"speed": 1e300}}, '"speed"'),
        ({"params": {str(i): 0 for i in range(257)}}, "the limit is 256"),
        ({"states": {str(i): "a" for i in range(4097)}}, "the limit is 4096"),
        ({"fade": -1}, "fade must not be negative"),
        (state(lop="once"), 'unknown field "lop"'),
        (state(loop="twice"), "twice"),
        (state(speed=1e9), 'state "a": speed'),
        (state(blend_in=math.inf), 'state "a": blend_in'),
        (state(clip="a", tree="b"), "exactly one of"),
        (state(clip=None, tree="b"), "exactly one of"),
        (state(clip=None, events=[{"name": "e", "at": 0}]), "could never fire"),
        (state(events=[{"name": "e"}]), 'either "at" or "frame"'),
        (state(events=[{"name": "e", "at": 2}]), "ends at 1 s"),
        (state(events=[{"name": "e", "frame": 0}]), "has 0 sprite frames"),
        (state(events=[{"name": "e", "frame": 0.5}]), "whole number"),
        (state(lerp=["a"], param="speed"), "two motions"),
        (state(lerp=["a", "b"]), '"param" is required'),
        (state(space=[{"at": 1, "clip": "a"}] * 2, param="speed"), 'state "a": two motions'),
        (state(space=[{"at": [1, 2], "clip": "a"}], param="speed"), "a number for each"),
        (state(tree="gait"), 'unknown blend tree "gait"'),
        ({"trees": {"x": {"tree": "y"}, "y": {"tree": "x"}}}, '"x" refers to itself: x -> y -> x'),
        ({"trees": {"deep": nested(33)}}, '"deep" is nested more than 32 deep'),
        (doubling(9), "more than 256 clips"),
        (doubling(200), '"t33" is nested more than 32 deep'),
        ({"trees": doubling(2000)["trees"]}, '"t33" is nested more than 32 deep'),
        (
            {"trees": {"t": nested(32)}, **state(lerp=["a", {"tree": "t"}], param="speed")},
            'state "a": the blend tree is nested more than 32 deep',
        ),
        ({"trees": {"knot": holding_itself()}}, '"knot" is nested more than 32 deep'),
        (transition(to="z"), 'transition 0: unknown state "z"'),
        (transition(exit_tine=1), "exit_time"),
        (transition(exit_time=-1), "must not be negative"),
        (transition(elapsed=1e30), "transition 0: elapsed"),
        (transition(trigger="speed"), 'unknown trigger "speed"'),
        (transition(when={"sped": 1}), '"speed"'),
        (transition(when={"speed": {">": 1}}), 'unknown comparison ">"'),
        (transition(when={"speed": {}}), "compared with nothing"),
    ],
)
def test_a_wrong_graph_is_refused_with_its_place_and_cause(fields, message):
    with pytest.raises(ak.AnimKitError, match=re.escape(message)):
        ak.Graph(CLIPS, **{"params": {"speed": 0}, **fields})


def test_trees_at_the_limits_play():
    assert Player(params={"speed": 1}, states={"a": nested(32)}).x == 10
    assert len(Player(params={"speed": 0.5}, **doubling(8)).track.clips) == 256


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda track: track.jump("z"), 'no state "z"'),
        (lambda track: track.jump("b", fade=-1), "fade"),
        (lambda track: track.is_in("z"), 'unknown state "z"'),
        (lambda track: track.trigger("speed"), "no trigger"),
        (lambda track: track.trigger("z"), '"z"'),
        (lambda track: track.set_parameter("sped", 1), '"speed"'),
        (lambda track: track.set_parameter("speed", "fast"), "cannot be"),
    ],
)
def test_a_wrong_call_changes_nothing(call, message):
    player = Player(params={"speed": 0})
    before = player.world.state_hash()
    with pytest.raises(ak.AnimKitError, match=message):
        call(player.track)
    assert player.world.state_hash() == before


def test_a_graph_cannot_be_changed():
    graph = ak.Graph(CLIPS)
    with pytest.raises(AttributeError):
        graph.initial = "b"
    with pytest.raises(TypeError):
        graph.states["z"] = graph.states["a"]
