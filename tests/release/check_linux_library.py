"""What the Linux wheel's library exports and imports. check_cross_wheels.py reads the others."""

import re
import zipfile

import lief
import pytest
from release.distributions import ROOT, built

# C leaves their last bits, or the sign of a zero, to each system.
UNPORTABLE = r"(a?(sin|cos|tan)h?|sincos|atan2|exp\w*|log\w*|pow|cbrt|hypot|fmin|fmax)[fl]?"


@pytest.fixture
def library(tmp_path):
    with zipfile.ZipFile(built("*linux*.whl")) as wheel:
        return lief.parse(wheel.extract("animkit/libanimkit.so.0", tmp_path))


def test_it_exports_what_the_headers_declare_and_nothing_else(library):
    headers = (ROOT / "csrc/include/animkit").glob("*.h")
    text = "".join(header.read_text(encoding="utf-8") for header in headers)
    declared = set(re.findall(r"^AK_API [^(]*\b(ak_\w+)\(", text, flags=re.M))
    assert {symbol.name for symbol in library.exported_symbols} == declared


def test_it_needs_only_the_c_library(library):
    assert set(library.libraries) <= {"libc.so.6", "libm.so.6", "libpthread.so.0"}


def test_it_takes_no_maths_that_differs_between_systems(library):
    imports = {function.name for function in library.imported_functions}
    assert "qsort" in imports
    assert [name for name in imports if re.fullmatch(UNPORTABLE, name)] == []
