"""An assert-cell course in plain Python, and simulated students for it."""

import json
import random
import re

from nbformat.v4 import new_markdown_cell

from gradelab.demo.classroom import with_answers
from tests.helpers.commands import command, submit
from tests.helpers.notebooks import cell, notebook_of

A, FILE = "ps1", "lists.ipynb"
QUESTION = "Say why a binary search needs far fewer steps than a scan of the whole list."
# {a|b} is a choice, the first being the most usual; <n> is a name of the student's.
WAYS = {
    "search": """def search(x, seq):
{    for <i> in range(len(seq)):
        if {x <= seq[<i>]|x < seq[<i>]|not x > seq[<i>]}:
            return <i>
    return len(seq)|    <n> = 0
    for <x> in seq:
        if {x > <x>|x >= <x>}:
            <n> += 1
    return <n>|    return {sum|len}([1 for <x> in seq if <x> < x])}""",
    "distinct": """def distinct(lst):
{    <o> = []
    for <x> in lst:
        if {<x> not in <o>|<o>.count(<x>) == 0}:
            {<o>.append(<x>)|<o> += [<x>]}
    return <o>|    return {list(dict.fromkeys(lst))|sorted(set(lst), key=lst.index)}}""",
    "top": """def top(lst, k):
{    return {sorted(lst, reverse=True)|sorted(lst)[::-1]}[:k]|    <o> = []
    {for _ in range(k)|while len(<o>) < k}:
        <o>.append(max(lst))
        lst.remove({max(lst)|<o>[-1]})
    return <o>}""",
    "mean": "def mean(lst):\n    return {sum(lst) / len(lst)|float(sum(lst)) / len(lst)}",
    "longest": """def longest(words):
{    return max(words, key={len|lambda <x>: len(<x>)})|    <o> = {''|words[0]}
    for <x> in words:
        if len(<x>) {>|>=} len(<o>):
            <o> = <x>
    return <o>}""",
}
_NAMES = {"i": "i j idx", "n": "n count pos", "x": "item e value", "o": "out result new"}
UNUSUAL = {
    "search": """def search(x, seq):
    low = 0
    high = len(seq) - 1
    while low <= high:
        middle = low + (high - low) // 2
        if seq[middle] == x and (middle == 0 or seq[middle - 1] != x):
            return middle
        if seq[middle] < x:
            low = middle + 1
        else:
            high -= 1
    return max(low, 0)""",
    "top": """def top(lst, k):
    kept = lst[:k]
    for entry in lst[k:]:
        worst = kept.index(min(kept))
        if entry > kept[worst]:
            kept[worst] = entry
    for turn in range(len(kept) * len(kept)):
        at = turn % (len(kept) - 1)
        if kept[at] < kept[at + 1]:
            kept[at], kept[at + 1] = kept[at + 1], kept[at]
    return kept""",
}
DISGUISED = {
    "search": """def search(x, seq):
    # Bisect.
    b = len(seq) - 1
    a = 0
    spare = [1, 2, 3]
    while b >= a:
        half = (b - a) // 2
        c = half + a
        if x == seq[c] and (0 == c or x != seq[c - 1]):
            return c
        if x > seq[c]:
            a = 1 + c
        else:
            b = b - 1
    return max(
        a, 0
    )""",
    "top": """def unused(n):
    return [n * n for n in range(n)]


def top(lst, k):
    best = lst[:k]
    if False:
        print(best)
    for v in lst[k:]:
        smallest = min(best)
        w = best.index(smallest)
        if best[w] < v:
            best[w] = v
    for t in range(len(best) * len(best)):
        p = t % (len(best) - 1)
        if best[p + 1] > best[p]:
            best[p], best[1 + p] = best[1 + p], best[p]
    return best""",
}
ESSAY = (
    "Think of a telephone directory: you open it halfway, see which side your friend is on, and "
    "throw the other side away. After ten such tears a thousand pages have shrunk to a single "
    "one, while my grandmother, who reads from the front, has barely got past the Abbotts."
)


def make_course(root):
    cells = [new_markdown_cell("Five exercises on lists.")]
    for name, text in WAYS.items():
        body = "    ### BEGIN SOLUTION\n    return 0\n    ### END SOLUTION"
        cells.append(cell(f"{text.splitlines()[0]}\n{body}", name, solution=True))
        cells.append(cell(f"assert callable({name})", f"test_{name}", points=1))
    cells.append(new_markdown_cell(QUESTION))
    cells.append(cell("It halves.", "why", new_markdown_cell, solution=True, points=1))
    (root / "source" / A).mkdir(parents=True)
    (root / "source" / A / FILE).write_bytes(notebook_of(*cells))
    (root / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "lists"\n')
    command(root, "release", A)
    return root


def honest(seed):
    chance = random.Random(seed)

    def pick(options):
        return chance.choices(options, [1 / n for n in range(1, len(options) + 1)])[0]

    def write(text):
        while choice := re.search(r"\{([^{}]*)\}", text):
            text = text[: choice.start()] + pick(choice[1].split("|")) + text[choice.end() :]
        names = {key: pick(options.split()) for key, options in _NAMES.items()}
        return re.sub(r"<(\w)>", lambda name: names[name[1]], text)

    why = "{It halves the list|Half is dropped|The range shrinks} {each time|at every step}."
    return {name: write(text) for name, text in (WAYS | {"why": why}).items()}


def notebook(root, answers):
    return with_answers((root / "release" / A / FILE).read_bytes(), answers)


def hand_in(root, **work):
    """Answers, by student."""
    for student, answers in work.items():
        submit(root, student, {FILE: notebook(root, answers)}, A)


def fill(root, count):
    hand_in(root, **{f"s{n:03}": honest(n) for n in range(count)})


def similar(root, *options, assignment=A):
    return json.loads(command(root, "similar", assignment, "--json", *options).stdout)


def pairs(root, *options, assignment=A):
    return {" ".join(each["students"]) for each in similar(root, *options, assignment=assignment)}


def page(root):
    return root / "reports" / f"{A}-similar.html"
