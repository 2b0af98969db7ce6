"""How clips, skeletons, graphs and bundles show themselves in a notebook or a terminal."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.text import Text


class Shown:
    """The hooks of Jupyter and Rich. They import what they need, so that importing is quick."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from animkit.show import notebook, outline

        return notebook.as_html(outline.of(self))

    def __rich__(self) -> "Text":
        from animkit.show import outline, terminal

        return terminal.as_text(outline.of(self))
