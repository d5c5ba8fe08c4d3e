"""Rework each page's HTML for small screens. Only here do Markdown and outputs look alike."""

import re
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from PIL import Image
from sphinx.application import Sphinx

from tools.sphinx_ext import search

PIXELS_PER_INCH = 107  # 11 pt text in a figure is then as large as the page's text


def rebuild_rich_outputs(page: BeautifulSoup) -> None:
    """`model.summary()` draws its table with characters, in a fixed width and fixed colours."""
    for pre in page.select(".text_html > pre[style]"):
        if rows := drawn_rows(pre.get_text()):
            table = page.new_tag("table")
            for part, cell, lines in (("thead", "th", rows[:1]), ("tbody", "td", rows[1:])):
                group = add(page, table, part)
                for texts in lines:
                    row = add(page, group, "tr")
                    for text in texts:
                        add(page, row, cell).string = text
            pre.replace_with(table)
        else:
            pre.string, pre.attrs = pre.get_text().strip(), {"class": "caption"}


def drawn_rows(text: str) -> list[list[str]]:
    """The cells of a table drawn with box characters; nothing for any other text."""
    if not re.fullmatch(r"┏.*┘", text.strip(), re.DOTALL):
        return []
    rows = []
    for row in re.split(r"^[┏┡├└].*", text.strip(), flags=re.MULTILINE)[1:-1]:
        lines = [re.split("[┃│]", line)[1:-1] for line in row.strip().splitlines()]
        rows.append([" ".join("".join(parts).split()) for parts in zip(*lines, strict=True)])
    return rows


def add(page: BeautifulSoup, parent: Tag, name: str) -> Tag:
    child = page.new_tag(name)
    parent.append(child)
    return child


def title_folded_cells(page: BeautifulSoup) -> None:
    """Show a cell's `# @title`, as Colab does, and let a screen reader read what is shown."""
    for folded in page.select("details.hide"):
        del folded.select("summary")[0]["aria-label"]
        if title := re.search(r"^# @title (.+)", folded.get_text(), re.MULTILINE):
            for prompt in folded.select("summary > p"):
                prompt.string = f"Code: {title[1]}"


def let_names_break(page: BeautifulSoup) -> None:
    """A long name such as keras.optimizers.schedules.ExponentialDecay may break after a dot."""
    for word in page.select("code span.pre"):
        first, *rest = re.split(r"(?<=\w\w[.(=])(?=[A-Za-z_\"])", word.get_text())
        word.string = first
        for piece in rest:
            word.extend([page.new_tag("wbr"), piece])


def mark_code_lines(page: BeautifulSoup) -> None:
    """Tell the styles each line's indent, so that the rest of a wrapped line goes further in."""
    for pre in page.select(".highlight > pre"):
        marked = ""
        texts = pre.get_text().removesuffix("\n").split("\n")
        # Pygments closes its tags at the end of each line.
        for html, text in zip(pre.decode_contents().split("\n"), texts, strict=False):
            indent = len(text) - len(text.lstrip(" "))
            marked += f'<span class="code-line" style="--indent:{indent}">{html}\n</span>'
        pre.replace_with(BeautifulSoup(f"<pre>{marked}</pre>", "html.parser"))


def size_and_link_figures(page: BeautifulSoup, files: dict[str, Path]) -> None:
    """A known size also keeps the text from moving while the figures load."""
    for image in page.select(":is(.cell_output, .run-figure) img[src^='../'][src$='.png']"):
        source = str(image["src"])
        with Image.open(files[Path(source).name]) as picture:
            scale = PIXELS_PER_INCH / picture.info.get("dpi", [PIXELS_PER_INCH])[0]
            image["width"], image["height"] = (str(round(scale * side)) for side in picture.size)
        image.wrap(page.new_tag("a", attrs={"class": "enlarge", "href": source}))


def rework(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if doctree is None:
        return
    page = BeautifulSoup(context["body"], "html.parser")
    rebuild_rich_outputs(page)
    title_folded_cells(page)
    let_names_break(page)
    mark_code_lines(page)
    size_and_link_figures(page, {new: app.srcdir / old for old, new in app.builder.images.items()})
    search.index(name, page)
    context["body"] = str(page)


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", rework)
