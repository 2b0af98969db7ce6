"""Editing clips, with the operations of a timeline."""

from animkit.editor.editor import ClipEditor
from animkit.editor.keys import EASING_MENU, Key

__all__ = ["EASING_MENU", "ClipEditor", "Key"]
