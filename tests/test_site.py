"""What `make docs` gives to Sphinx. That build itself fails on a broken link."""

import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import pytest
from release.promise import PUBLIC_MODULES
from release.python_surface import public_definitions

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture
def site(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs/site")
    return importlib.import_module("pages")


def test_the_c_reference_has_every_function_once(site):
    headers = "".join(map(site.read, site.HEADERS.glob("*.h")))
    declared = re.findall(r"^AK_API [^;(]*?(\w+)\(", headers, re.M)
    names = site.c_reference.names_on("".join(site.c_pages().values()))
    assert "ak_joint_read" in declared
    assert [name for name in declared if names.count(name) != 1] == []


def test_a_declaration_that_the_c_reference_cannot_read_is_an_error(site):
    with pytest.raises(ValueError, match=r"new\.h: cannot read 'extern int ak_count;'"):
        site.c_reference.header_page("new.h", "// A count.\nextern int ak_count;\n")


def test_the_python_reference_has_every_class_that_a_user_can_reach(site):
    names = site.python_reference.names_on("".join(site.python_pages().values()))
    shown = list(map(pkgutil.resolve_name, names))
    definitions = public_definitions(list(map(importlib.import_module, PUBLIC_MODULES)))
    assert [it for it in definitions if inspect.isclass(it) and it not in shown] == []
