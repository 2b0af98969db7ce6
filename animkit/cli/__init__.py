"""The ``animkit`` command."""


def main() -> None:
    from animkit.cli.app import app  # Typer and Rich load only for the command

    app(prog_name="animkit")
