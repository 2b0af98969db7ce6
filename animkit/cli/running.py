"""What ``animkit run`` does."""

import animkit as ak
from animkit.cli import output, report, report_json
from animkit.cli.start_up import start_up_lines
from animkit.formats.files import check_writable
from animkit.scenario import ScenarioTrace
from animkit.scenario.replay import with_aftermath

# Without "&&", which the PowerShell that comes with Windows refuses.
_NEXT_STEP = (
    "Next: animkit init YOUR.glb > first.toml, then animkit run first.toml --plot first.png"
)


def run(
    scenario: str | None,
    as_json: bool,
    shown: set[object],
    *,
    plot: str | None,
    html: str | None,
    csv: str | None,
    npz: str | None,
) -> ScenarioTrace:
    """Adds to ``shown`` the warnings that are part of its report."""
    if plot is not None:
        from animkit.viz.save import check_picture_path

        check_picture_path(plot)
    if html is not None:
        from animkit.inspector import check_page_path

        check_page_path(html)
    for path, suffix in ((csv, ".csv"), (npz, ".npz")):
        if path is not None:
            check_writable(path, suffix)
    trace = ak.run(scenario, check=False)
    shown.update(event.value for event in trace.events if event.topic == "Warning")
    if as_json:
        output.write_json(report_json.as_json(trace))
    else:
        advice = start_up_lines(trace.scenario) if trace.broken_invariants else []
        output.write_lines([*report.as_text(trace), *advice])

    def write_page(path: str) -> None:
        with_aftermath(trace).html(path)

    files = (plot, trace.plot), (html, write_page), (csv, trace.to_csv), (npz, trace.to_npz)
    for path, write in files:
        if path is not None:
            write(path)
        if path is not None and not as_json:
            output.write_lines([output.plain(f"Wrote {path}")])
    if scenario is None and not as_json:
        output.write_lines([output.plain(""), output.plain(_NEXT_STEP, "dim")])
    return trace
