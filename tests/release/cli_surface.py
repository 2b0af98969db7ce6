"""The commands and flags of a Typer app, and what a pytest plugin adds."""

import inspect
import types
import typing

import typer.main


def cli_surface(name, app):
    return list(_command(name, typer.main.get_command(app)))


def _command(name, command):
    required = [each.opts[0] for each in command.params if each.required]
    yield f"{name} needs {', '.join(required) or 'nothing'}"
    for flag in command.context_settings.get("help_option_names", ()):
        yield f"{name} {flag}"
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        kind = _kind(inspect.signature(command.callback).parameters[each.name].annotation)
        spellings = [f"argument {arguments.index(each) + 1}"] if each in arguments else each.opts
        for spelling in (*spellings, *each.secondary_opts):
            default = "" if each.required else f" = {each.default!r}"
            yield f"{name} {spelling}: {kind}{default}"
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _command(f"{name} {word}", subcommand)


def _kind(annotation):
    """From the annotation, since Typer's own names for types change with its version."""
    if typing.get_origin(annotation) is typing.Annotated:
        annotation = typing.get_args(annotation)[0]
    return inspect.formatannotation(annotation).removesuffix(" | None")


def plugin_surface(plugin):
    flags = []
    group = types.SimpleNamespace(addoption=lambda *names, **_: flags.extend(names))
    plugin.pytest_addoption(types.SimpleNamespace(getgroup=lambda _: group))
    fixtures = [
        name
        for name, value in vars(plugin).items()
        if hasattr(value, "_fixture_function_marker") or hasattr(value, "_pytestfixturefunction")
    ]
    return [f"pytest {flag}" for flag in flags] + [f"pytest fixture {name}" for name in fixtures]
