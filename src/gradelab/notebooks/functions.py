"""Find a function or a method in a program, and read its header."""

import ast
from collections.abc import Iterator

from gradelab.notebooks.code import Program, positional_names


def function_named(program: Program, qualified_name: str) -> ast.FunctionDef | None:
    """By a name such as `Model.fit`. A function inside another counts as the outer one."""
    outer, _, inner = qualified_name.partition(".")
    found = program.bindings.get(outer)
    if isinstance(found, ast.ClassDef):
        return methods_of(found).get(inner.partition(".")[0])
    return found if isinstance(found, ast.FunctionDef) else None


def methods_of(cls: ast.ClassDef) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in cls.body if isinstance(node, ast.FunctionDef)}


def classes_behind(program: Program, exercise: str) -> Iterator[ast.ClassDef]:
    """The exercise, if it is a class, and then the classes that it uses."""
    for name in sorted(program.reach(exercise), key=lambda name: name != exercise):
        if isinstance(node := program.bindings[name], ast.ClassDef):
            yield node


def lacks_self(method: ast.FunctionDef, cls: ast.ClassDef) -> bool:
    """Not in a class that calls it something else throughout."""
    decorators = {ast.unparse(node) for node in method.decorator_list}
    if "self" in positional_names(method) or decorators & {"staticmethod", "classmethod"}:
        return False
    return not method.args.vararg and (
        not positional_names(method) or "self" in {*local_names(cls), *names_read(cls)}
    )


def given_names(method: ast.FunctionDef, cls: ast.ClassDef) -> list[str]:
    """The parameters that a method's caller fills."""
    is_static = "staticmethod" in map(ast.unparse, method.decorator_list)
    names = positional_names(method)
    return names if is_static or lacks_self(method, cls) else names[1:]


def local_names(definition: ast.AST) -> list[str]:
    """All that is bound anywhere inside it."""
    names = []
    for node in ast.walk(definition):
        match node:
            case ast.arg(name) | ast.Name(name, ast.Store()):
                names.append(name)
            case ast.alias(name, other):
                names.append(other or name)
            case ast.FunctionDef(name) | ast.ExceptHandler(name=str(name)) if node != definition:
                names.append(name)
    return names


def names_read(definition: ast.AST) -> list[str]:
    names = (node for node in ast.walk(definition) if isinstance(node, ast.Name))
    return [node.id for node in names if isinstance(node.ctx, ast.Load)]


def gives_a_result(function: ast.FunctionDef) -> bool:
    results = (
        n for n in ast.walk(function) if isinstance(n, ast.Return | ast.Yield | ast.YieldFrom)
    )
    return any(node.value is not None for node in results)
