"""TeX as MathJax reads it in JupyterLab, as MathML, which browsers show without a script."""

import re
from functools import lru_cache
from html import escape

import nh3
from math_core import LatexError, LatexToMathML

from gradelab.notebooks.prose import Formula
from gradelab.reports.macros import Macros, TooComplex, refuse_definitions

_MATH_TAGS = """
    b code i math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts
    mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover
"""
_MATH_ATTRIBUTES = """
    accent accentunder depth display displaystyle form height largeop linethickness lspace
    mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy style symmetric
    voffset width
"""
_BRACED = r"\s*\{((?:[^{}]|\{[^{}]*\})*)\}"
# What MathJax knows and the converter does not. JupyterLab numbers no equation by itself.
_REWRITES = {
    r"\\(begin|end)\{(?:equation|displaymath)\*?\}": "",
    r"\\begin\{align(?:ed)?at\*?\}\s*\{\d+\}": r"\\begin{aligned}",
    r"\\(begin|end)\{(?:align|flalign|split|align(?:ed)?at)\*?\}": r"\\\1{aligned}",
    r"\\(begin|end)\{(?:gather|multline)\*?\}": r"\\\1{gathered}",
    r"\\begin\{eqnarray\*?\}": r"\\begin{darray}{rcl}",
    r"\\end\{eqnarray\*?\}": r"\\end{darray}",
    r"\\(begin|end)\{smallmatrix\}": r"\\\1{matrix}",
    rf"\\substack{_BRACED}": r"{\\begin{subarray}{c}\1\\end{subarray}}",
    rf"\\tag\*?{_BRACED}": r"\\qquad\\text{(\1)}",
    rf"\\(?:label|require|href){_BRACED}": "",
    r"\\(?:nonumber|notag|tiny|small|normalsize|[lL]arge|LARGE|[hH]uge)(?![A-Za-z])": "",
    r"\\[mh]box(?![A-Za-z])": r"\\text",
    r"\\pmb(?![A-Za-z])": r"\\boldsymbol",
}
_TEXT = re.compile(rf"(\\text(?:bf|it|rm|sf|tt)?){_BRACED}")
_SIZED_BASE = re.compile(r"(<msu[bp]+>|<msubsup>)(<mo [^>]*minsize[^>]*>[^<]*</mo>)")
_CONVERTER = LatexToMathML(
    ignore_unknown_commands=True, allow_unreliable_rendering=True, fancy_error=False
)


def formula_html(formula: Formula, macros: Macros) -> str:
    try:
        return _mathml(macros.expand(formula.latex), formula.display)
    except (LatexError, TooComplex):
        return f'<code class="tex">{escape(formula.source)}</code>'


@lru_cache(maxsize=1024)
def _mathml(latex: str, display: bool) -> str:
    for pattern, replacement in _REWRITES.items():
        latex = re.sub(pattern, replacement, latex)
    latex = _TEXT.sub(_plain_text, latex)
    if display and "\\\\" in re.sub(r"(?s)\\begin\{.*\\end\{", "", latex):
        latex = f"\\begin{{gathered}}{latex}\n\\end{{gathered}}"
    refuse_definitions(latex)
    mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    # Chromium drops a sized bracket off the line if it is itself the base of a script.
    mathml = _SIZED_BASE.sub(r"\1<mrow>\2<mi></mi></mrow>", mathml)
    attributes = {"*": set(_MATH_ATTRIBUTES.split())}
    return nh3.clean(mathml, tags=set(_MATH_TAGS.split()), attributes=attributes)


def _plain_text(match: re.Match[str]) -> str:
    """In MathJax's text only `$` is special."""
    pieces = re.split(r"(?<!\\)\$", match[2])
    pieces[::2] = [
        match[1] + "{" + re.sub(r"(?<!\\)([_&#%])", r"\\\1", text).replace("^", "ˆ") + "}"
        for text in pieces[::2]
    ]
    return "{" + "".join(pieces) + "}"
