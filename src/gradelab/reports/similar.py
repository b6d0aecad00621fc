"""Submissions that are alike, in words, as data, and side by side in a page."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup, escape

from gradelab.reports.markup import marked_code, render
from gradelab.similarity.findings import Evidence, Findings, Pair
from gradelab.similarity.traits import OF_CODE, WORD, Answer, Aspect

_MOST_PAIRS_OF_A_RING, _LONGEST_TEXT, _WORDS_IN_A_RUN = 5, 20_000, 3
_SUBJECTS = {
    Aspect.LOGIC: "The steps of the code are",
    Aspect.IDIOMS: "The steps of the code, and their idioms, are",
    Aspect.FORM: "The statements, apart from names, are",
    Aspect.NAMES: "The names that they chose are",
    Aspect.COMMENTS: "The comments and strings are",
    Aspect.PROSE: "The wording is",
    Aspect.MISTAKES: "The wrong results are",
}


@dataclass(frozen=True)
class _SideBySide:
    title: str
    is_code: bool
    left: Markup
    right: Markup
    evidence: Evidence | None


def in_words(evidence: Evidence) -> str:
    alike = "the same" if evidence.likeness == 1 else f"{evidence.likeness:.0%} alike"
    shared = f" ({', '.join(evidence.shared)})" if evidence.shared else ""
    if evidence.others == 0:
        others = "No other submission comes"
    elif evidence.others == 1:
        others = "One other submission comes"
    else:
        others = f"{evidence.others} other submissions come"
    return f"{_SUBJECTS[evidence.aspect]} {alike}{shared}. {others} as close."


def in_brief(pair: Pair) -> str:
    code = []
    if exercises := sum(each.aspect in OF_CODE for each in pair.evidence):
        code = ["code in 1 answer" if exercises == 1 else f"code in {exercises} answers"]
    aspects = {each.aspect for each in pair.evidence} - set(OF_CODE)
    return ", ".join([*code, *(aspect for aspect in Aspect if aspect in aspects)])


def pairs_as_data(findings: Findings) -> list[dict[str, Any]]:
    return [
        {
            "students": [pair.first.student, pair.second.student],
            "score": pair.score,
            "evidence": [
                {
                    "kind": each.aspect,
                    "exercise": each.exercise or None,
                    "likeness": each.likeness,
                    "others": each.others,
                    "shared": list(each.shared),
                    "text": in_words(each),
                }
                for each in pair.evidence
            ],
        }
        for pair in findings.pairs
    ]


def similarity_page(assignment: str, findings: Findings) -> bytes:
    return render(
        "similar.html",
        title=assignment,
        findings=findings,
        most_pairs=_MOST_PAIRS_OF_A_RING,
        in_words=in_words,
        in_brief=in_brief,
        side_by_side=_side_by_side,
    )


def _side_by_side(pair: Pair) -> Iterator[_SideBySide]:
    """All that both have answered: what differs is evidence too."""
    for is_code, ours, theirs in (
        (True, pair.first.code, pair.second.code),
        (False, pair.first.prose, pair.second.prose),
    ):
        show = _code if is_code else _prose
        evidence = {e.exercise: e for e in pair.evidence if is_code != (e.aspect is Aspect.PROSE)}
        for title in (title for title in ours if title in theirs):
            left, right = show(ours[title], theirs[title]), show(theirs[title], ours[title])
            yield _SideBySide(title, is_code, left, right, evidence.get(title))


def _code(answer: Answer, other: Answer) -> Markup:
    """Marks each line that has most of its steps, or of its comment, in the other too."""
    marked = set()
    for aspect in (Aspect.LOGIC, Aspect.FORM, Aspect.COMMENTS):
        ours, theirs = answer.traits[aspect].lines, other.traits[aspect].lines
        shared = Counter(line for trait, line in ours.items() if trait in theirs)
        marked |= {line for line, n in Counter(ours.values()).items() if shared[line] > 0.6 * n}
    text = _shortened(answer.text)
    # The handout's docstrings are long, and the same for everyone.
    kept = [(n, line) for n, line in enumerate(text.split("\n"), start=1) if n not in answer.given]
    marks = {place: n for place, (n, _) in enumerate(kept, start=1) if n in marked}
    return marked_code("\n".join(line for _, line in kept), marks)


def _prose(answer: Answer, other: Answer) -> Markup:
    """As it was typed, with the runs of words that the other has too."""
    text, size = _shortened(answer.text), _WORDS_IN_A_RUN
    found = list(WORD.finditer(text))
    ours, theirs = [m[0].casefold() for m in found], WORD.findall(other.text.casefold())
    known = {tuple(theirs[n : n + size]) for n in range(len(theirs) - size + 1)}
    runs: list[list[int]] = []
    for n in (n for n in range(len(ours)) if tuple(ours[n : n + size]) in known):
        if not runs or found[n].start() > runs[-1][1]:
            runs.append([found[n].start(), 0])
        runs[-1][1] = found[n + size - 1].end()
    pieces, done = [], 0
    for start, end in runs:
        pieces.append(Markup("{}<mark>{}</mark>").format(text[done:start], text[start:end]))
        done = end
    return Markup().join([*pieces, escape(text[done:])])


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}\n[and more]"
