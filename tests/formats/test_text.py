import os
import random

import pytest
from system import WINDOWS, needs_fifos

import animkit as ak
from animkit.formats.text import MAX_TEXT_BYTES, read_text

TEXT = 'a = "Épée"\n\nb = "歩く🗡"\n'


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "notes.txt"
        path.write_bytes(content)
        return path

    return save


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_text_reads_the_same_however_it_was_saved(saved, encoding, mark, line_end):
    assert read_text(saved((mark + TEXT.replace("\n", line_end)).encode(encoding))) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp1252"])
def test_accents_among_brackets_are_text(saved, encoding):
    text = '{"name": "Épée", "image": "épée.png", "nodes": [{"name": "Épée 0"}, {"name": "Å"}]}\n'
    assert read_text(saved(text.encode(encoding))) == text


def test_windows_1252_of_even_length_is_not_taken_for_utf_16(saved):
    text = '{"name":"ÉÈ"}\n'
    assert read_text(saved(text.encode("cp1252"))) == text


def test_utf_8_is_never_taken_for_anything_else(saved):
    chance = random.Random(1)
    for _ in range(300):
        names = ["".join(chance.choices("ÉpéeÅüßñç 剣Меч_", k=chance.randint(1, 8))) for _ in "abc"]
        text = "".join(f'(name: "{name}", time: 0.5),\n' for name in names[: chance.randint(1, 3)])
        assert read_text(saved(text.encode())) == text


def test_an_empty_file_is_empty_text(saved):
    assert read_text(saved(b"")) == ""


def test_end_of_file_padding_is_dropped(saved):
    assert read_text(saved(b"a = 1\n\x1a\0\0")) == "a = 1\n"


def test_windows_1252_is_read_with_a_warning(saved, caplog):
    assert read_text(saved("a\nÉpée €".encode("cp1252"))) == "a\nÉpée €"
    assert "notes.txt: line 2" in caplog.text
    assert "Windows-1252" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a = 1\r\n\r\nb = \x81\n", "line 3: byte 13 is not valid UTF-8"),
        (b"\xef\xbb\xbfab = \x81", "line 1: byte 8 is not valid UTF-8"),
        (b"some text\nand more\0text", "line 2: a zero byte"),
        ("é\r\n".encode() + b"\xe9", "line 2: byte 4 is not valid UTF-8"),
        (b"\xef\xbb\xbfab\xe9", "line 1: byte 5 is not valid UTF-8"),
        ("a\nb".encode("utf-16")[:-1], "line 2: byte 6 is not valid UTF-16"),
        (b"a\n\n\x81", "line 3: byte 3 is not valid UTF-8"),  # these two are valid UTF-16
        (b"text\nmore\0text", "line 2: a zero byte"),
    ],
)
def test_damaged_text_is_refused_with_its_place(saved, content, message):
    with pytest.raises(ak.FormatError, match=rf"notes\.txt: {message}"):
        read_text(saved(content))


def test_text_beyond_the_limit_is_refused_unread(saved):
    path = saved(b"")
    os.truncate(path, MAX_TEXT_BYTES + 1)
    with pytest.raises(ak.FormatError, match="more than the limit"):
        read_text(path)


def test_a_missing_file_is_reported_with_its_nearest_neighbour(saved):
    with pytest.raises(ak.MissingFileError, match=r'nots\.txt: no such file.*"notes\.txt"'):
        read_text(saved(b"").with_name("nots.txt"))


def test_a_folder_is_not_opened(tmp_path):
    with pytest.raises(ak.FormatError, match="a folder"):
        read_text(tmp_path)


@needs_fifos
def test_a_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(ak.FormatError, match="a pipe"):
        read_text(tmp_path / "pipe")


@pytest.mark.parametrize(
    ("path", "error"),
    [(None, ak.ArgumentError), ("a\0b", ak.FormatError), ("a" * 5000, ak.FormatError)],
    ids=["no string", "zero byte", "too long"],
)
def test_an_impossible_path_gives_a_typed_error(path, error):
    too_long = "no such file" if WINDOWS else "cannot be opened"  # as each system reports it
    with pytest.raises(error, match=f"path|{too_long}"):
        read_text(path)


@pytest.mark.parametrize("comment", ["// exported\n", "/* exported\n by hand */ "])
def test_json_that_starts_with_a_comment_is_not_taken_for_ron(saved, comment):
    with pytest.raises(ak.FormatError, match=r"line 1, column 1: .*JSON has no comments"):
        ak.load(saved(f'{comment}{{"asset": {{"version": "2.0"}}}}'.encode()))
