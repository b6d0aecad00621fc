"""What can be learned from a notebook's code without running it."""

import ast
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from gradelab.notebooks.syntax import syntax_tree

_MAGIC_LINE = re.compile(r"^([ \t]*)[%!].*$", re.MULTILINE)
_DEFINITION_LINE = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)
_SHORT_CELL = 2000
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def statements(source: str) -> tuple[ast.stmt, ...]:
    """The top-level statements, with magics passed over; none if the cell does not parse."""
    return _parse_short(source) if is_short(source) else _parse_long(source)


def is_short(source: str) -> bool:
    """A syntax tree takes a hundred times its text, so only short cells outlast a submission."""
    return len(source) <= _SHORT_CELL


def forget_submission() -> None:
    for remembering in (_parse_long, _imported, _free_names):
        remembering.cache_clear()


def _parse(source: str) -> tuple[ast.stmt, ...]:
    for text in (source, _MAGIC_LINE.sub(r"\1pass", source)):
        try:
            return tuple(syntax_tree(text).body)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return ()


_parse_short, _parse_long = lru_cache(maxsize=256)(_parse), lru_cache(maxsize=256)(_parse)


def statement_texts(source: str) -> list[tuple[ast.stmt, str]]:
    """Each top-level statement with its own text."""
    lines = source.encode(errors="replace").splitlines(keepends=True)
    texts = []
    for node in statements(source):
        decorators = getattr(node, "decorator_list", None)
        own = lines[(decorators[0] if decorators else node).lineno - 1 : node.end_lineno]
        if not own[-1].lstrip().startswith((b"%", b"!")):
            own[-1] = own[-1][: node.end_col_offset]
        own[0] = own[0][node.col_offset :]
        texts.append((node, b"".join(own).decode(errors="replace").rstrip()))
    return texts


@lru_cache(maxsize=1)
def given_lines(source: str, given: str) -> set[int]:
    """The first lines of the statements that the cell has kept from the instructor's text."""
    known = {"".join(text.split()) for _, text in statement_texts(given)}
    return {node.lineno for node, text in statement_texts(source) if "".join(text.split()) in known}


def bound_names(statement: ast.AST) -> list[str]:
    """The global names that a top-level statement binds."""
    names, pending = [], [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, _SCOPES):
            names.append(node.name)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
        elif not isinstance(node, ast.expr) or isinstance(node, ast.Tuple | ast.List | ast.Starred):
            pending.extend(ast.iter_child_nodes(node))
    return names


def defined_names(source: str) -> list[str]:
    """The names that a cell binds, or was meant to bind if it has a syntax error."""
    return list((_defined_in_short if is_short(source) else _defined_in)(source))


def _defined_in(source: str) -> list[str]:
    parsed = statements(source)
    if not parsed:
        return _DEFINITION_LINE.findall(source)
    return [name for statement in parsed for name in bound_names(statement)]


_defined_in_short = lru_cache(maxsize=256)(_defined_in)


def is_stub(statement: ast.stmt) -> bool:
    """Whether this is `raise NotImplementedError`, a function that does no more, or `x = ...`."""
    if isinstance(statement, ast.Assign):
        return isinstance(statement.value, ast.Constant) and statement.value.value is Ellipsis
    if isinstance(statement, ast.FunctionDef):
        has_docstring = ast.get_docstring(statement, clean=False) is not None
        body = statement.body[1:] if has_docstring else statement.body
        return len(body) == 1 and is_stub(body[0])
    raised = statement.exc if isinstance(statement, ast.Raise) else None
    name = raised.func if isinstance(raised, ast.Call) else raised
    return isinstance(name, ast.Name) and name.id == "NotImplementedError"


def positional_names(function: ast.FunctionDef) -> list[str]:
    return [argument.arg for argument in function.args.posonlyargs + function.args.args]


def imports(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name that is imported anywhere under `node`, and the dotted name it stands for."""
    for child in _outside_expressions(node):
        if isinstance(child, ast.Import):
            for alias in child.names:
                yield alias.asname or alias.name, alias.name
        elif isinstance(child, ast.ImportFrom) and child.module:
            for alias in child.names:
                yield alias.asname or alias.name, f"{child.module}.{alias.name}"


def _outside_expressions(node: ast.AST) -> Iterator[ast.AST]:
    """As `ast.walk`, without the greater part of the tree, where no statement can stand."""
    pending = deque([node])
    while pending:
        yield (node := pending.popleft())
        pending.extend(c for c in ast.iter_child_nodes(node) if not isinstance(c, ast.expr))


def imported(sources: Iterable[str]) -> set[str]:
    """The dotted names that these cells import."""
    return {name for source in sources if "import" in source for name in _imported(source)}


@lru_cache(maxsize=256)
def _imported(source: str) -> list[str]:
    return [name for node in statements(source) for _, name in imports(node)]


class Program:
    """The global names of a sequence of cells, each with the last statement that binds it."""

    def __init__(self, sources: Iterable[str]) -> None:
        self.sources = list(sources)
        self.bindings = {
            name: statement
            for source in self.sources
            for statement in statements(source)
            for name in bound_names(statement)
        }

    def mentions(self, word: str) -> bool:
        pattern = re.compile(rf"\b{re.escape(word)}\b")
        return any(pattern.search(source) for source in self.sources)

    def is_blank(self, name: str, stub: str = "") -> bool:
        """Not if `from helpers import *` may have replaced it. `stub` is the cell as released."""
        order = list(self.bindings)
        if name not in order or ("*" in order and order.index("*") > order.index(name)):
            return False
        own = self.bindings[name]
        may_be_stub = bool(stub) and "NotImplementedError" in self.text_around(name)
        given = Program([stub]).bindings.get(name) if may_be_stub else None
        return is_stub(own) or (given is not None and ast.dump(own) == ast.dump(given))

    def module_at(self, file: str) -> str:
        """The path of the module that a running process calls `file`, if it has one."""
        return ""

    def source_of(self, name: str) -> str:
        """The last cell that binds the name."""
        return next((text for text in reversed(self.sources) if name in defined_names(text)), "")

    def text_around(self, name: str) -> str:
        """The cell or the module within which the lines of its definition are counted."""
        return self.source_of(name)

    def parameters(self, name: str) -> list[str]:
        function = self.bindings.get(name)
        return positional_names(function) if isinstance(function, ast.FunctionDef) else []

    def unread_parameters(self, name: str) -> list[str]:
        read = _read_names(self.bindings[name]) if name in self.bindings else set()
        return [parameter for parameter in self.parameters(name) if parameter not in read]

    def needs(self, name: str, stop_at: Collection[str] = ()) -> set[str]:
        """`name` and the global names that it uses, not looking inside those of `stop_at`."""
        needed, pending = set(), [name]
        while pending:
            if (current := pending.pop()) not in needed:
                needed.add(current)
                if current in self.bindings and (current == name or current not in stop_at):
                    pending.extend(self.uses(current))
        return needed

    def uses(self, name: str) -> set[str]:
        """The global names that its own definition reads."""
        return _free_names(self.bindings[name])

    def reach(self, name: str) -> list[str]:
        """Those that it needs and the program binds, in the program's order."""
        needed = self.needs(name)
        return [known for known in self.bindings if known in needed]


def _read_names(statement: ast.stmt) -> set[str]:
    nodes = list(ast.walk(statement))
    updated = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    names = (node for node in nodes if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Load) or node in updated}


@lru_cache(maxsize=256)
def _free_names(statement: ast.stmt) -> set[str]:
    names = _read_names(statement)
    if isinstance(statement, ast.FunctionDef):
        names -= {node.arg for node in ast.walk(statement.args) if isinstance(node, ast.arg)}
        names -= {name for inner in statement.body for name in bound_names(inner)}
    return names
