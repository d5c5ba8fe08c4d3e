"""Directives for the Markdown pages. Notebooks use none: Colab would show them raw."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from tools import ROOT
from tools.address import find_address
from tools.notebooks import select


class RunFigure(SphinxDirective):
    """{run-figure} NOTEBOOK_STEM CELL_TAG: the cell's first image, or else its HTML output."""

    required_arguments = 2

    def run(self) -> list[nodes.Node]:
        stem, tag = self.arguments
        if f"book/{stem}" not in self.env.all_docs:
            raise self.error(f"The book has no notebook called {stem}.")
        for cell in self.env.get_doctree(f"book/{stem}").findall(nodes.container):
            if tag in cell.get("cell_metadata", {}).get("tags", []):
                for image in cell.findall(nodes.image):
                    kept = {key: image[key] for key in ("alt", "width") if key in image}
                    figure = nodes.image(uri=f"/{image['uri']}", **kept)
                    return [nodes.container("", figure, classes=["run-figure"])]
                for html in cell.findall(nodes.raw):
                    return [nodes.container("", html.deepcopy(), classes=["run-figure"])]
        raise self.error(f"No cell of {stem} that is tagged {tag} shows an image or HTML.")


class WaysToStart(SphinxDirective):
    """{ways-to-start}: buttons to read, run locally and, given an address, open in Colab."""

    def run(self) -> list[nodes.Node]:
        first = select()[0].stem
        links = {"Start reading": f"{first}.html", "Run locally": "running.html"}
        if address := find_address(ROOT):
            links["Open in Colab"] = address.colab(first)
        buttons = [nodes.reference("", text, refuri=url) for text, url in links.items()]
        return [nodes.paragraph("", "", *buttons, classes=["ways-to-start"])]


class CloneCommand(SphinxDirective):
    """{clone-command}: how to get a copy of the book; nothing when it has no address."""

    def run(self) -> list[nodes.Node]:
        address = find_address(ROOT)
        if not address:
            return []
        text = f"git clone {address.url}.git\ncd {address.name.split('/')[1]}"
        return [nodes.literal_block(text, text, language="shell")]


class IfAddress(SphinxDirective):
    """{with-address} and {without-address}: text for only one kind of build."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        wanted = (self.name == "with-address") == bool(find_address(ROOT))
        return self.parse_content_to_nodes() if wanted else []


def setup(app: Sphinx) -> None:
    app.add_directive("run-figure", RunFigure)
    app.add_directive("ways-to-start", WaysToStart)
    app.add_directive("clone-command", CloneCommand)
    app.add_directive("with-address", IfAddress)
    app.add_directive("without-address", IfAddress)
