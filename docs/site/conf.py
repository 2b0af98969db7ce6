"""Sphinx's settings for `make docs`, which builds the pages that `pages.py` gathers."""

from collections.abc import Iterator

from sphinx.application import Sphinx
from sphinx.domains.c import CDomain

import animkit

project = "animkit"
release = animkit.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc"]

myst_heading_anchors = 4  # the anchors that a repository's viewer gives to headings
smartquotes = False  # they would turn --seed into a dash
default_role = "literal"
suppress_warnings = ["misc.highlighting_failure"]  # Pygments lacks RON and some of Luau

autodoc_default_options = {"members": True, "undoc-members": True}
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
python_use_unqualified_type_names = True
maximum_signature_line_length = 100
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"animkit {release}"
html_static_path = ["static"]
html_css_files = ["wide.css"]
pygments_style = "default"  # the theme's own leaves a diff grey
html_copy_source = False
html_show_copyright = False
html_domain_indices = False
html_show_search_summary = False  # a page that was opened from disk may not fetch another


class CWithoutParameters(CDomain):
    """Or a search for a function would list each of its parameters too."""

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        return (it for it in super().get_objects() if it[2] != "functionParam")


def setup(app: Sphinx) -> None:
    app.add_domain(CWithoutParameters, override=True)
