import tomllib

from animkit.scenario.lines import key_lines

TRICKY = '''\
text = """
[[at]]
time = "not a key" \\""" # nor a comment
"""
'odd.key' = 1979-05-27 07:32:00.5  # [not.a.table]
a . "b\\u0021" = 'x = 1'
[[at]]
time = 1.5e-3
[[at]]
[at.on]
event = \'\'\'it's\'\'\'
[bank]
markers = [
    "Hit",  # first
    { name = "Step", at = [1.0,
        2.0] },
]
last = ""
'''


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key)
            yield from paths(item, (*path, key))


def test_every_key_that_tomllib_reads_has_a_line_and_nothing_else_does():
    assert set(key_lines(TRICKY)) == set(paths(tomllib.loads(TRICKY)))


def test_lines_are_counted_through_strings_comments_and_nested_values():
    lines = key_lines(TRICKY)
    assert lines["odd.key",] == 5
    assert lines["a", "b!"] == 6
    assert lines["at", 0, "time"] == 8
    assert lines["at", 1] == 9
    assert lines["at", 1, "on", "event"] == 11
    assert lines["bank", "markers", 1, "name"] == 15
    assert lines["bank", "markers", 1, "at", 1] == 16
    assert lines["bank", "last"] == 18
