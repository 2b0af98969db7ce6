import pytest

import animkit as ak

BANK = """
[bank]
Idle = { id = "builtin#Idle", group = "Body" }
Walk.id = "builtin#Walk"
Walk.group = "Body"
Walk.markers = [{ name = "Step", time = 0.25, value = "L" }]
Swing = { id = "builtin#Swing", markers = ["Impact"] }
"""


@pytest.fixture
def run_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, **options):
        (tmp_path / "s.toml").write_text(text, encoding="utf-8")
        return ak.run("s.toml", **options)

    return run


@pytest.fixture
def play(run_text):
    """Runs calls and expectations, each the inside of an inline table, on a small bank."""

    def run(at=(), expect=(), *, top="", hero="", bank="", **options):
        def listed(tables):
            return "".join(f"{{ {table} }},\n" for table in tables)

        timeline = f"at = [\n{listed(at)}]\nexpect = [\n{listed(expect)}]"
        text = f"format = 1\n{top}\n{timeline}\n[models.Hero]\n{hero}{BANK}{bank}"
        return run_text(text, **options)

    return run
