"""Turns a public header into a page of reStructuredText.

A comment documents the declarations that follow it, up to a blank line. A comment that stands alone
is prose, and one that ends in dashes is a heading. A struct or an enum is shown as it is written.
"""

import itertools
import re
import textwrap

INTRODUCTION = """\
C API
=====

Include ``<animkit/animkit.h>`` for all of these. :doc:`/docs/c` has the rules that they share.
"""

# What says nothing to a reader. The conditionals define only the macros for linkage.
PLUMBING = re.compile(
    r"^(#if(?s:.*?)#endif|#pragma.*|#include.*|AK_(BEGIN|END)_DECLS|// clang-format.*)\n", re.M
)
COMMENT = r"(?://.*\n)"
DECLARATION = re.compile(
    r"""(?: typedef\ (?:struct|enum)\ \w+\ \{.*\n (?:(?:\ .*)?\n)+ \}\ \w+;  # over several lines
          | \#define\ .*
          | typedef\ struct\ .*;
          | (?:AK_API|typedef)\ [^;]*;
        ) .*\n""",
    re.X,
)
ENTRY = re.compile(rf"\n*({COMMENT}*)((?:{DECLARATION.pattern})*)", re.X)


def header_page(name: str, header: str) -> str:
    text = PLUMBING.sub("", header).rstrip() + "\n"
    blocks, at = [heading(name, "=")], 0
    while at < len(text):
        found = ENTRY.match(text, at)
        if not (found and found[0].strip()):
            raise ValueError(f"{name}: cannot read {text[at:].strip().splitlines()[0]!r}")
        comment = re.sub(r"^// ?", "", found[1], flags=re.M)
        if section := re.match(r"(.*) -{3,}\n", comment):
            blocks.append(heading(section[1], "-"))
            comment = comment[section.end() :]
        blocks.append(entry(prose(comment), DECLARATION.findall(found[2])))
        at = found.end()
    return "\n\n".join(blocks) + "\n"


def names_on(page: str) -> list[str]:
    signatures = "".join(re.findall(r"^\.\. c:\w+::\n((?: .*\n)+)", page, re.M))
    return re.findall(r"(\w+)(?:\(.*)?$", signatures, re.M)


def heading(title: str, line: str) -> str:
    return f"{title}\n{line * len(title)}"


def prose(comment: str) -> str:
    """Code stays code, and the library's names become links."""
    parts = re.split(r"(`[^`]+`|\b(?:ak|AK)_\w*[^\W_]\b)", comment)
    parts[::2] = [re.sub(r"([\\*|_`])", r"\\\1", plain) for plain in parts[::2]]
    parts[1::2] = [f"\\ `{it}`\\ " if "`" in it else f"\\ :c:data:`{it}`\\ " for it in parts[1::2]]
    return re.sub(r"^ +", "", "".join(parts), flags=re.M)


def entry(comment: str, declarations: list[str]) -> str:
    """Neighbours of one kind share a directive, and the comment goes under the first of those."""
    blocks = []
    for kind, group in itertools.groupby(map(describe, declarations), key=lambda it: it[0]):
        _, signatures, details = zip(*group, strict=True)
        body = "\n".join([*signatures, "", comment, ""])
        if code := "".join(details):
            body += f"\n.. code-block:: c\n\n{textwrap.indent(code, '   ')}"
        blocks.append(f".. c:{kind}::\n{textwrap.indent(body, '   ')}")
        comment = ""
    return "\n\n".join(blocks) or comment


def describe(declaration: str) -> tuple[str, str, str]:
    """Its kind, its signature, and its text if the signature leaves something out."""
    if macro := re.match(r"#define (\w+)", declaration):
        return "macro", macro[1], declaration
    if named := re.match(r"typedef (?:struct|enum) (\w+)", declaration):
        return "type", named[1], declaration if "{" in declaration else ""
    code, _, remark = declaration.partition(";")
    keyword, *words = code.split()
    kind = "type" if keyword == "typedef" else "function"
    return kind, " ".join(words), declaration if remark.strip() else ""
