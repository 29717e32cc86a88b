"""What a loaded function does, apart from its comments, annotations, layout and messages."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

SPEAKERS = ("print", "warn", "warning")
_definitions: dict[tuple[str, CodeType], ast.AST] = {}


class Meaning(NamedTuple):
    text: str
    variables: set[str]
    members: set[str]
    """The attributes that it reads, and the strings that it could give to `getattr`."""


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


@cache
def meaning(file: str, code: CodeType) -> Meaning:
    """Read from the source, which is the same for every Python, if that is what was loaded.

    A notebook's function, or one whose file has since been edited, is read from its bytecode.
    """
    if (file, code) not in _definitions:
        with suppress(OSError, SyntaxError, ValueError):
            _read(file)
    names = {name for each in nested(code) for name in each.co_names}
    if (file, code) not in _definitions:
        strings = {c for each in nested(code) for c in each.co_consts if isinstance(c, str)}
        return Meaning(repr(_bytecode(code)), names, names | strings)
    tree = _silenced(deepcopy(_definitions[file, code]))
    members = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    members |= {node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
    return Meaning(repr(_essence(tree)), names & _variables(tree), members | _strings(tree))


def _read(file: str) -> None:
    """Note the definition of each function that the file compiles to now."""
    tree = ast.parse(Path(file).read_bytes())
    found: dict[tuple[str, int], list[ast.AST]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            line = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
            found.setdefault((getattr(node, "name", "<lambda>"), line), []).append(node)
    for code in nested(compile(tree, file, "exec", dont_inherit=True)):
        if len(nodes := found.get((code.co_name, code.co_firstlineno), [])) == 1:
            _definitions.setdefault((file, code), nodes[0])


def _bytecode(code: Any) -> Any:
    if not isinstance(code, CodeType):
        return sorted(map(repr, code)) if isinstance(code, frozenset) else code
    layout = code.co_names, code.co_varnames, code.co_freevars, code.co_exceptiontable
    return code.co_code, layout, [_bytecode(constant) for constant in code.co_consts]


def _variables(tree: ast.AST) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def _strings(tree: ast.AST) -> set[str]:
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return {constant for constant in constants if isinstance(constant, str)}


def _silenced(tree: ast.AST) -> ast.AST:
    """The tree without annotations, docstrings, or the words that it raises, warns or prints."""
    before = _variables(tree)
    for node in ast.walk(tree):
        for field in {"annotation", "returns", "msg"} & set(node._fields):
            setattr(node, field, None)
        match node:
            case ast.Raise(exc=ast.Call() as error):
                error.args = []
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in SPEAKERS:
                parts = [part for each in node.args for part in _parts(each)]
                node.args = [part for part in parts if not isinstance(part, ast.Constant)]
    unread = before - _variables(tree)

    def is_words(statement: ast.stmt) -> bool:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)]):
                return name in unread and any(" " in each for each in _strings(statement))
        return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)

    for node in ast.walk(tree):
        for field in ("body", "orelse"):
            if isinstance(block := getattr(node, field, None), list):
                block[:] = [_plain(statement) for statement in block if not is_words(statement)]
    return tree


def _plain(statement: ast.stmt) -> ast.stmt:
    if isinstance(statement, ast.AnnAssign) and statement.value:
        return ast.Assign([statement.target], statement.value)
    return statement


def _parts(text: ast.expr) -> list[ast.expr]:
    return text.values if isinstance(text, ast.JoinedStr) else [text]


def _essence(node: Any) -> Any:
    """The tree without the empty fields that differ between Pythons."""
    if isinstance(node, list):
        return [_essence(item) for item in node]
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = [(name, _essence(value)) for name, value in ast.iter_fields(node) if value is not None]
    return type(node).__name__, [(name, value) for name, value in fields if value]
