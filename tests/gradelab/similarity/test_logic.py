"""What counts as the same logic, and what does not."""

import ast
import inspect

import pytest

from gradelab.similarity.traits import Aspect, Handout, code_answer


def logic(body):
    text = "def f(a, b):\n" + "".join(f"    {line}\n" for line in body.split("\n"))
    found = set(code_answer(text, Handout([], [])).traits[Aspect.LOGIC].lines)
    assert found
    return found


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("x = a + 1\ny = b * 2\nreturn x - y", "q = 2 * b\np = 1 + a\nreturn p - q"),
        ("return (a - b) ** 2", "d: float = a - b\ns = d**2\nreturn s"),
        ("return a * b * 3", "return 3 * (b * a)"),
        ("t = 0\nfor x in a:\n  t += x\nreturn t", "s = 0\nfor v in a:\n  s = v + s\nreturn s"),
        ("return a > b", "print(a)\nassert b\nz = []\nz.append(a)\nreturn b < a\nb.pop()"),
        ("return a + b", "for i in a:\n  k = i\nwhile False:\n  a.pop()\nreturn a + b"),
        ("return a if a > 1 else b", "if not a > 1:\n  r = b\nelse:\n  r = a\nreturn r"),
        ("return np.sum(np.dot(a, b)) / a.shape[0]", "return (a @ b).sum() / len(a)"),
        ("return [x for x in range(a) if x]", "return [y for y in range(0, a) if y]"),
        ("def g(x):\n  return -x\nreturn g(a)", "def h(y):\n  return -y\nreturn h(a)"),
        ("x, y = a + 1, b + 2\nreturn x / y", "return (a + 1) / (b + 2)"),
    ],
)
def test_a_disguise_changes_nothing(one, other):
    assert logic(one) == logic(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("return a - b", "return b - a"),
        ("return a < b", "return a <= b"),
        ("return a / 2", "return a / 3"),
        ("a.sort()\nreturn b", "a.reverse()\nreturn b"),
        ("print(a + 1)", "print(a + 2)"),
        ("p = 0\nfor x in a:\n  b[p] = x\n  p += 1", "p = 0\nfor x in a:\n  b[p] = x\n  p += 2"),
    ],
)
def test_another_computation_is_another(one, other):
    assert logic(one) != logic(other)


@pytest.mark.parametrize(
    "text",
    [
        inspect.getsource(ast),
        "x = " + "+".join("a" * 900),
        "x = 1\n" + "x += x\n" * 2000,
        'def f(:\n  x = "' + '\\"' * 50_000,
        "%time x = f(1,\r2)\n!ls 'a\n\0",
        "async def f(a):\n async with a as (b, c):\n  async for d in b:\n   del d[0]\n   yield d",
    ],
    ids=["a library", "deep", "doubling", "broken", "magics", "rare statements"],
)
def test_any_code_has_a_form(text):
    assert code_answer(text, Handout([], [])).traits[Aspect.FORM].size
