"""Gathers the site's pages in a folder: `python docs/site/pages.py FOLDER`.

The folder has the repository's layout, with a page in place of each file that the manual links to.
So the same links work in the repository and on the site. The README's tables are the navigation.
"""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import c_reference
import python_reference

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "csrc/include/animkit"
LANGUAGES = {".c": "c", ".h": "c", ".lua": "lua", ".luau": "luau", ".py": "python", ".toml": "toml"}
NOT_IN_NAVIGATION = "---\norphan: true\nno-search: true\n---\n\n"


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def name_of(path: Path) -> str:
    return path.relative_to(ROOT).as_posix()


def home_page() -> str:
    readme = read(ROOT / "README.md")
    tables = re.findall(r"^\| (.+) \| \|\n((?:\|.*\n)+)", readme, re.M)
    groups = [(title, re.findall(r"^\| \[.*?\]\((.*?)\)", rows, re.M)) for title, rows in tables]
    groups.insert(1, ("API reference", ["python/index", name_of(HEADERS)]))
    return readme + "".join(
        "\n".join(["\n```{toctree}", ":hidden:", f":caption: {title}\n", *names, "```\n"])
        for title, names in groups
    )


def reference_pages(index: str, introduction: str, pages: dict[str, str]) -> dict[str, str]:
    """Only the index is in the navigation, which Sphinx copies whole for each page."""
    blocks = [introduction]
    for name, text in pages.items():
        links = [f":c:data:`{it}`" for it in c_reference.names_on(text)]
        links += [f":py:obj:`~{it}`" for it in python_reference.names_on(text)]
        blocks += [c_reference.heading(f":doc:`/{name}`", "-"), ", ".join(links)]
    files = {f"{name}.rst": f":orphan:\n\n{text}" for name, text in pages.items()}
    return files | {f"{index}.rst": ":no-search:\n\n" + "\n\n".join(blocks) + "\n"}


def c_pages() -> dict[str, str]:
    umbrella = HEADERS / "animkit.h"
    headers = [HEADERS / it for it in re.findall(r'#include "animkit/(.*)"', read(umbrella))]
    pages = {name_of(it): c_reference.header_page(it.name, read(it)) for it in headers}
    reference = reference_pages(name_of(HEADERS), c_reference.INTRODUCTION, pages)
    return reference | dict(source_pages(umbrella))


def python_pages() -> dict[str, str]:
    pages = {f"python/{name}": text for name, text in python_reference.pages()}
    return reference_pages("python/index", python_reference.INTRODUCTION, pages)


def linked_files(page: Path, text: str) -> set[Path]:
    """The files and folders that a page links to. Sphinx reports those that do not exist."""
    links = re.findall(r"(?<!!)\[[^]]*\]\((?!\w+:)([^)#]+)", text)
    paths = {(page.parent / link).resolve() for link in links}
    return {it for it in paths if it.exists() and it.suffix != ".md"}


def listing(text: str, language: str) -> str:
    return f"`````{language}\n{text.rstrip()}\n`````\n"


def notebook_page(text: str) -> str:
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    return "\n\n".join(listing(it, "python") if kind == "code" else it for kind, it in cells)


def source_pages(path: Path) -> Iterator[tuple[str, str]]:
    """A page for a file, or for a folder. Of a folder of examples, each file gets one too."""
    name = name_of(path)
    title = f"# `{name}`\n\n"
    if path.is_dir():
        files = [it for it in sorted(path.rglob("*")) if it.is_file() and is_source(it)]
        page = title
        for file in files:
            label = f"`{file.relative_to(path).as_posix()}`"
            if name.startswith(("examples", "notebooks")):
                yield from source_pages(file)
                label = f"[{label}](/{name_of(file)})"
            page += f"- {label}\n"
    elif path.suffix == ".ipynb":
        page = notebook_page(read(path))
    elif b"\0" in path.read_bytes():
        page = f"{title}A binary file of {path.stat().st_size:,} bytes, at that path in a clone.\n"
    else:
        page = title + listing(read(path), LANGUAGES.get(path.suffix, "text"))
    yield f"{name}.md", NOT_IN_NAVIGATION + page


def is_source(path: Path) -> bool:
    return not any(part.startswith((".", "__pycache__")) for part in path.relative_to(ROOT).parts)


def all_pages() -> dict[str, str]:
    manual = {page: read(page) for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
    pages = {}
    for path in set().union(*(linked_files(page, text) for page, text in manual.items())):
        if not path.is_relative_to(HEADERS):
            pages.update(source_pages(path))
    for page, text in manual.items():
        pages[name_of(page)] = text.replace("(../README.md", "(../index.md")
    del pages["README.md"]
    return pages | c_pages() | python_pages() | {"index.md": home_page()}


def main(folder: Path) -> None:
    shutil.copytree(ROOT / "docs/images", folder / "docs/images")
    for name, text in all_pages().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
