from importlib import metadata

import animkit as ak


def test_the_library_and_the_package_agree_on_the_version():
    assert ak.__version__ == metadata.version("animkit")
