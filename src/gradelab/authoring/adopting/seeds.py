"""Give hidden checks a seed of their own, so that no other class has had their inputs."""

import ast
import codecs
from collections.abc import Mapping

from gradelab.notebooks.code import bound_names, statements


def with_seeds(files: Mapping[str, bytes], seeds: Mapping[str, str]) -> dict[str, bytes]:
    hidden = {f"tests/assignments/{lesson}/test_hidden.py": seed for lesson, seed in seeds.items()}
    return {n: _reseeded(c, hidden[n]) if n in hidden else c for n, c in files.items()}


def _reseeded(content: bytes, seed: str) -> bytes:
    lines = content.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    nodes = statements(content.decode("utf-8-sig", errors="replace"))
    if not (setting := [node for node in nodes if "SEED" in bound_names(node)]):
        return content + f"\nSEED = {seed}\n".encode()
    for node in reversed(setting):
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value and _sets_only_seed(node):
            first, last = node.value.lineno - 1, node.value.end_lineno or node.value.lineno
            before, after = lines[first], lines[last - 1]
            parts = before[: node.value.col_offset], after[node.value.end_col_offset :]
            lines[first:last] = [seed.encode().join(parts)]
        else:  # It is imported, or set along with something else.
            lines.insert(node.end_lineno or node.lineno, f"\nSEED = {seed}\n".encode())
    return b"".join(lines)


def _sets_only_seed(node: ast.stmt) -> bool:
    return bound_names(node) == ["SEED"]
