import math

import pytest

import animkit as ak
from animkit.formats import ron


def parse(text):
    return ron.parse(text, "a.ron")


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[("3", 3), ("+1.", 1), ("-.5", -0.5), ("1e-2", 0.01), ("1_000.5", 1000.5), ("2f32", 2)],
        *[("0x0b", 11), ("-0b101", -5), ("0o17", 15), ("-inf", -math.inf)],
    ],
)
def test_numbers(text, number):
    assert parse(text).number() == number


@pytest.mark.parametrize(
    ("text", "string"),
    [
        (r'"a\"\\\n\u{1F600}\x41\u00e9\'"', "a\"\\\n😀Aé'"),
        (r'r##"a"#\n"##', r'a"#\n'),
        ('"// /* kept"', "// /* kept"),
        ("'x'", "x"),
    ],
)
def test_strings(text, string):
    assert parse(text).string() == string


def test_names_comments_options_and_maps():
    root = parse(
        "#![enable(implicit_some)] /* a /* b */ c */ Top(info /**/ : Some(1), b: None, // x\n"
        'c: {"k": [true,],}, d: Lerp(a: 2),)'
    )
    assert root.field("info").option().number() == 1
    assert root.field("b").option() is None
    ((key, value),) = root.field("c").entries()
    assert (key.string(), value.elements()[0].boolean()) == ("k", True)
    assert (root.field("d").name, root.field("d").field("a").number()) == ("Lerp", 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(a: 1\n b: 2)", r'line 2, column 2: expected "," or "\)"'),
        ("[1,,]", "line 1, column 4: expected a value"),
        ("(a: 1, a: 2)", 'line 1, column 8: the field "a" is given twice'),
        ('\n "abc', "line 2, column 2: this string never ends"),
        (r'"C:\dir"', r"line 1, column 4: \\d is not an escape"),
        (r'"\u{d800}"', "line 1, column 2: .* is not an escape"),
        ("1 /* /* */", "line 1, column 3: this comment never ends"),
        ("() x", "line 1, column 4: expected the end of the file"),
        ("[1.2.3]", "line 1, column 2: expected a value"),
    ],
)
def test_malformed_text_gives_line_and_column(text, message):
    with pytest.raises(ak.FormatError, match=f"a.ron: {message}"):
        parse(text)


@pytest.mark.parametrize("opener", ["[", "(", "{", "A(", "(a:"])
def test_deep_nesting_is_refused_where_it_passes_the_limit(opener):
    with pytest.raises(ak.FormatError, match=f"column {129 * len(opener) + 1}: .* limit of 128"):
        parse(opener * 1_000_000)


def test_floats_have_a_point_and_no_exponent_and_strings_are_escaped():
    text = ron.dumps((1e-7, 1e16, 3, True, 'é"\\\n\x7f', ron.Variant("Some", 2.0)))
    assert text == r'(0.0000001, 10000000000000000.0, 3, true, "é\"\\\n\u{7f}", Some(2.0))' + "\n"
