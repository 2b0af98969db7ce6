"""The inspector: a trace as one HTML page. The page's own source is in ``web/``."""

from animkit.inspector.page import check_page_path, in_frame, render, render_replay, save

__all__ = ["check_page_path", "in_frame", "render", "render_replay", "save"]
