"""The commands, their options and their exit codes. Each imports only what it needs, as it runs."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

import animkit as ak
from animkit._base.log import logger
from animkit.cli import loading, output

FAILED = 1
BAD_INPUT = 2
MAX_JOBS = 61  # the most that a pool of processes takes on Windows

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

ScenarioFile = Annotated[
    str | None,
    typer.Argument(
        metavar="[SCENARIO]",
        help="A TOML scenario, Rojo project or Roblox place; by default the built-in scenario.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]


class _WarningList(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


@contextmanager
def _reporting() -> Iterator[set[object]]:
    """Prints errors, and the warnings that the command does not add to the set as shown."""
    warnings, shown = _WarningList(), set[object]()
    logger.addHandler(warnings)
    errors: tuple[str, ...] = ()
    try:
        yield shown
    except ak.AnimKitError as error:
        errors = output.mistakes_in(error)
    finally:
        logger.removeHandler(warnings)
    for message in dict.fromkeys(warnings.messages):
        if message not in shown:
            output.write_problem("warning", message)
    for message in errors:
        output.write_problem("error", message)
    if errors:
        raise typer.Exit(BAD_INPUT)


def _show_version(wanted: bool) -> None:
    if wanted:
        output.write(f"animkit {ak.__version__}\n")
        raise typer.Exit


@app.callback(no_args_is_help=True)
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Print the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Run a game's animation logic on its real clips, without an engine.

    Exits with 0 on success, 1 if an expectation, a search or a check fails, and 2 for bad input.
    """


@app.command()
def run(
    scenario: ScenarioFile = None,
    as_json: AsJson = False,
    plot: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Draw weights, markers and IK to a .png, .svg or .pdf."),
    ] = None,
    html: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write the inspector, a page to step through."),
    ] = None,
    csv: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write each curve as a column.")
    ] = None,
    npz: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write curves, events and poses for NumPy.")
    ] = None,
) -> None:
    """Run a scenario, check its expectations and show its timeline."""
    from animkit.cli import running

    with _reporting() as shown:
        trace = running.run(scenario, as_json, shown, plot=plot, html=html, csv=csv, npz=npz)
    if trace.failures:
        raise typer.Exit(FAILED)


@app.command()
def fuzz(
    scenario: ScenarioFile = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed finds the same.")] = 0,
    examples: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many orderings to try in all.")
    ] = 300,
    out: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Where a failure goes; by default, NAME-failure.toml."),
    ] = None,
    jobs: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_JOBS, help="Processes, each with a seed.")
    ] = 1,
    html: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also write the inspector of a failure.")
    ] = None,
) -> None:
    """Search orderings of calls, and save the smallest failure as a scenario."""
    from animkit.cli import fuzzing

    with _reporting():
        found = fuzzing.fuzz(scenario, seed, examples, out, jobs, html)
    if found:
        raise typer.Exit(FAILED)


@app.command()
def check(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            help="Scenarios, scenes, .animsm files, animation files and folders of clips.",
        ),
    ],
    clips: Annotated[
        str | None, typer.Option(metavar="PATH", help="The file or folder with a .animsm's clips.")
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND", help="Leave out a kind of finding. Repeat it for more."),
    ] = None,
    measure: Annotated[
        bool,
        typer.Option("--measure", help="List each clip's speed, slide and seam, as for a folder."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Find mistakes in scenarios, graphs and clips without running them."""
    from animkit.cli import checking

    with _reporting():
        found = checking.check(files, clips, ignore or [], measure, as_json)
    if found:
        raise typer.Exit(FAILED)


@app.command()
@loading.with_load_flags
def inspect(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help='An animation file, a scene, or "builtin".')
    ],
    flags: loading.Flags,
    as_json: AsJson = False,
) -> None:
    """List a file's skeleton, clips, markers and graphs."""
    from animkit.cli import contents

    with _reporting():
        if loading.is_scene(file):
            from animkit.cli import scene_contents

            scene_contents.show(file, flags, as_json)
        else:
            contents.show(file, loading.load(file, flags), as_json)


@app.command()
@loading.with_load_flags
def convert(
    source: Annotated[
        str,
        typer.Argument(
            metavar="IN", help='An animation file, a folder of them, a scenario, or "builtin".'
        ),
    ],
    target: Annotated[
        str,
        typer.Argument(
            metavar="OUT",
            help="A .akb, .glb, .gltf, .bvh, .anim or .animsm file, "
            "or FOLDER/ for a file for each clip.",
        ),
    ],
    flags: loading.Flags,
    clip: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Keep only this clip. Repeat it for more."),
    ] = None,
    skeleton: Annotated[
        str | None, typer.Option(metavar="FILE", help="Take the skeleton from this file instead.")
    ] = None,
    graph: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Add this .animsm, on IN's clips. Repeat it for more."),
    ] = None,
    retarget: Annotated[
        str | None, typer.Option(metavar="FILE", help="Move the clips to this file's skeleton.")
    ] = None,
    mirror: Annotated[bool, typer.Option("--mirror", help="Swap left and right.")] = False,
    compress: Annotated[
        bool, typer.Option("--compress", help="Make the clips of an .akb file smaller.")
    ] = False,
    max_error: Annotated[
        float | None,
        typer.Option(metavar="DISTANCE", help="How far --compress may move the skin; 0.001."),
    ] = None,
    skin_distance: Annotated[
        float | None,
        typer.Option(metavar="DISTANCE", help="How far the skin is from its joints, at most."),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(metavar="EXTENSION", help="Of the files in FOLDER/; anim by default."),
    ] = None,
) -> None:
    """Bake, export, retarget, mirror or compress the clips of a file, folder or scenario."""
    from animkit.cli import converting

    with _reporting():
        compression = converting.compression(compress, max_error, skin_distance)
        options = converting.Options(
            flags, clip or [], skeleton, graph or [], retarget, mirror, format, compression
        )
        converting.convert(source, target, options)


@app.command()
def edit(
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="A clip, a model, a scenario, or a new .anim file."),
    ],
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="By default, any free one.")
    ] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the link.")] = False,
    skeleton: Annotated[
        str | None, typer.Option(metavar="FILE", help="Show the clips on this file's skeleton.")
    ] = None,
    rig: loading.Rig = None,
    root: loading.Root = None,
) -> None:
    """Edit clips on a timeline, in a browser on this machine."""
    from animkit.cli import editing

    given = {"skeleton": skeleton, "rig": rig, "root": root}
    options = {name: value for name, value in given.items() if value is not None}
    with _reporting() as shown:
        is_saved = editing.edit(file, port, options, shown, browser=not no_browser)
    if not is_saved:
        raise typer.Exit(FAILED)


@app.command()
def init(
    file: Annotated[
        str,
        typer.Argument(
            metavar="[FILE]", help="An animation file or a scene; by default the mannequin."
        ),
    ] = "builtin",
) -> None:
    """Print a starter scenario for a file's clips."""
    from animkit.formats.ids import load_cached
    from animkit.scenario.starter import scene_starter, starter

    with _reporting():
        if loading.is_scene(file):
            output.write(scene_starter(file))
        else:
            output.write(starter(file, load_cached(file, Path(), {})))
