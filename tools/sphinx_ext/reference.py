"""The reference to `helpers`, from its docstrings. Importing them would start TensorFlow."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from tools import ROOT

Definition = ast.FunctionDef | ast.ClassDef


class HelpersReference(SphinxDirective):
    """{helpers-reference}: a section for each line `Job: module module`, and one for the rest."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        jobs = dict(line.split(":") for line in self.content)
        page = nodes.container()
        self.state.nested_parse(StringList(reference(jobs).splitlines()), 0, page, True)
        return page.children


def reference(jobs: dict[str, str]) -> str:
    by_module: dict[str, list[str]] = {}
    for name, module in imports(ROOT / "helpers" / "__init__.pyi").items():
        by_module.setdefault(module.split(".")[1], []).extend(entry(*find(module, name)))
    listed = " ".join(jobs.values()).split()
    others = " ".join(module for module in by_module if module not in listed)
    parts = []
    for job, modules in (jobs | {"Other names": others}).items():
        if entries := [part for module in modules.split() for part in by_module.get(module, [])]:
            parts += [f"## {job}", *entries]
    return "\n\n".join(parts)


@cache
def statements(path: Path) -> list[ast.stmt]:
    return ast.parse(path.read_bytes()).body


def imports(path: Path) -> dict[str, str]:
    """Each name that the file imports, with the full name of its module."""
    found: dict[str, str] = {}
    for line in statements(path):
        if isinstance(line, ast.ImportFrom):
            package = path.relative_to(ROOT).parts[: -line.level] if line.level else ()
            found |= {name.name: ".".join([*package, line.module or ""]) for name in line.names}
    return found


def find(module: str, name: str) -> tuple[Definition, Path]:
    place = ROOT.joinpath(*module.split("."))
    path = min(place.glob("__init__.py*"), default=place.with_suffix(".py"))
    for line in statements(path):
        if isinstance(line, Definition) and line.name == name:
            return line, path
    if name not in imports(path):
        raise LookupError(f"{module}.{name} is not a function or a class.")
    return find(imports(path)[name], name)


def entry(definition: Definition, path: Path) -> Iterator[str]:
    yield f"### `{definition.name}`"
    yield from described("helpers", definition, path)
    for member in definition.body if isinstance(definition, ast.ClassDef) else []:
        if isinstance(member, Definition) and member.name[0] != "_" and ast.get_docstring(member):
            yield from described(definition.name, member, path)


def described(owner: str, definition: Definition, path: Path) -> Iterator[str]:
    yield f"```python\n{owner}.{definition.name}({parameters(definition, path)})\n```"
    yield from map(markdown, (ast.get_docstring(definition) or "").split("\n\n"))


def parameters(definition: Definition, path: Path) -> str:
    """Without their types, and with the value of any default that is a constant of the module."""
    if isinstance(definition, ast.ClassDef):
        for member in definition.body:
            if isinstance(member, ast.FunctionDef) and member.name == "__init__":
                return parameters(member, path)
        fields = [line.target for line in definition.body if isinstance(line, ast.AnnAssign)]
        return ", ".join(map(ast.unparse, fields))
    for argument in ast.walk(definition.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    constants = {
        ast.unparse(line.targets[0]): ast.unparse(line.value)
        for line in statements(path)
        if isinstance(line, ast.Assign)
    }
    text = re.sub(r"^self\b(, )?", "", ast.unparse(definition.args))
    return re.sub(r"(?<==)\w+(?=,|$)", lambda name: constants.get(name[0], name[0]), text)


def markdown(paragraph: str) -> str:
    """A docstring is plain text, except for `code`, lists with "- " and indented examples."""
    if paragraph.startswith("    "):
        return paragraph
    kept_or_punctuation = r"(`[^`]+`|^ *- )|[!-/:-@\[-`{-~]"
    return re.sub(kept_or_punctuation, lambda m: m[1] or f"\\{m[0]}", paragraph, flags=re.M)


def setup(app: Sphinx) -> None:
    app.add_directive("helpers-reference", HelpersReference)
