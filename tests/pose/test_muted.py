import pickle

import pytest

import animkit as ak

RISE = ak.Keys([0, 1], [[0, 0, 0], [0, 1, 0]])
LATE = ak.Keys([5], [[9, 9, 9]])


def test_muted_channels_do_not_count_towards_the_length():
    clip = ak.Clip("c", {"a": {"translation": RISE}}, muted={"a": {"scale": LATE}})
    assert clip.length == 1
    assert clip.channels == {"a": {"translation": RISE}}


def test_copies_keep_muted_channels():
    clip = ak.Clip("c", {"a": {"translation": RISE}}, muted={"b": {"scale": LATE}})
    assert clip.replace(name="d").muted == {"b": {"scale": LATE}}
    assert clip.renamed({"b": "x"}).muted == {"x": {"scale": LATE}}
    assert pickle.loads(pickle.dumps(clip)).muted["b"]["scale"].times.tolist() == [5]


def test_a_channel_is_played_or_muted_but_not_both():
    with pytest.raises(ak.ArgumentError, match='"scale" of "a" is in both'):
        ak.Clip("c", {"a": {"scale": RISE}}, muted={"a": {"scale": LATE}})
    with pytest.raises(ak.ArgumentError, match="muted must be"):
        ak.Clip("c", {}, muted=[LATE])
