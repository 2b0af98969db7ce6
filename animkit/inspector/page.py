"""A trace's page, for a file or a notebook."""

import html
from collections.abc import Sequence
from pathlib import Path

from animkit._base.native import seconds
from animkit.formats.files import StrPath, check_writable, write_file
from animkit.inspector.assembly import assemble
from animkit.inspector.packing import pack
from animkit.scenario.results import ScenarioTrace
from animkit.trace import Trace
from animkit.trace.calls import Failure

STYLE = "inspector/web/page.css"

_FRAME_HEIGHT = 800  # pixels


def render(trace: Trace, title: str | None = None, more_failures: Sequence[Failure] = ()) -> str:
    """The page. It opens at the first failure."""
    if title is None:
        title = (
            Path(trace.scenario.source.name).name if isinstance(trace, ScenarioTrace) else "trace"
        )
    run, curves, bodies = pack(trace, title, more_failures)
    data = {"run": run, "curves": curves, "bodies": bodies}
    return assemble("inspector/web", [STYLE], title, data)


def render_replay(trace: ScenarioTrace, title: str, error: str) -> str:
    """Of a search's failure. A check that only the search makes failed after the last call."""
    unseen = Failure(seconds(trace.scenario.duration), None, " ".join(error.splitlines()), title)
    return render(trace, title, [] if trace.failures else [unseen])


def in_frame(page: str) -> str:
    """For a notebook. The sandbox lets the page run, and reach nothing outside its frame."""
    return (
        f'<iframe sandbox="allow-scripts" title="animkit inspector" height="{_FRAME_HEIGHT}" '
        f'style="width: 100%; border: 0" srcdoc="{html.escape(page)}"></iframe>'
    )


def check_page_path(path: StrPath) -> None:
    check_writable(path, ".html", ".htm")


def save(page: str, path: StrPath) -> None:
    check_page_path(path)
    write_file(path, page.encode())
