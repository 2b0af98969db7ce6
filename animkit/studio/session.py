"""The editor's page, and what its commands do."""

import html
from collections.abc import Mapping
from typing import Any

from animkit.studio.document import Document


class Session:
    def __init__(self, document: Document) -> None:
        self._document = document

    def page(self) -> str:
        return f"<!doctype html><title>{html.escape(self._document.path.name)}</title>"

    def handle(self, command: dict[str, Any]) -> Mapping[str, Any]:
        return self._document.status()

    def close(self) -> None:
        pass
