"""Markdown as JupyterLab shows it, as HTML in which nothing can run or be fetched."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape, unescape
from urllib.parse import quote, unquote

import nh3
from markdown_it import MarkdownIt

_LONGEST_TEXT, _ROOM_FOR_PICTURES = 100_000, 30_000_000
_CODE_OR_MATH = re.compile(
    r"""
      ^[ \t>]*(?:[-*+][ ]|\d+\.[ ])?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})
        (?s:.*?)(?:\n[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)
    | (?P<ticks>`++)(?:(?!\n[ \t]*\n)(?s:.)){1,2000}?(?<!`)(?P=ticks)(?!`)
    | (?P<opening>\$\$?|\\\\?[(\[]|\\begin\{[a-zA-Z]+\*?\})
    | \\. | `+
    """,
    re.MULTILINE | re.VERBOSE,
)
_LONGEST_FORMULA = 6000
# One private character stands for each formula, so that Markdown leaves it whole.
_FIRST_STAND_IN, _STAND_IN = 0xF0000, re.compile("[\U000f0000-\U000fffff]")
HTML_TAG = re.compile(r'(<(?:"[^"]*"|[^">])*>)')
_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]*")
_ABSENT = "absent:"
_ATTRIBUTES = {
    "*": {"align", "style", "title"},
    "a": {"href"},
    "details": {"open"},
    "font": {"color", "face", "size"},
    "img": {"alt", "height", "src", "width"},
    "ol": {"start", "type"},
    "span": {"class"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
_OFTEN_UNCLOSED = "br center col dd div dt font hr img li p span td th tr wbr"
_STYLES = """
    background-color border border-left border-radius color font-family font-size font-style
    font-weight padding text-align text-decoration vertical-align width
"""


@dataclass(frozen=True)
class Formula:
    source: str
    """As typed, with its delimiters."""
    latex: str
    display: bool


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """`x[i](2)` leads nowhere, so it is code. Schemes are the sanitizer's business."""
        return bool(re.search(r"[:/#]|\.[A-Za-z]", url))


def prose_html(
    text: str,
    *,
    formula: Callable[[Formula], str],
    picture: Callable[[str], str | None],
    highlight: Callable[[str, str, str], str] | None = None,
) -> str:
    """`formula` gives safe HTML, and `picture` a data URL for an address that the text names."""
    text, embedded = _take_pictures(text)
    if len(text) > _LONGEST_TEXT:
        text = f"{text[:_LONGEST_TEXT]}\n\n*The rest is too long to show.*"
    text, formulas = take_formulas(text)
    markdown = _Markdown("commonmark", {"highlight": highlight}).enable(["table", "strikethrough"])
    html = re.sub(r"(?<=<li>)\[([ xX])\] ", _checkbox, markdown.render(text))
    html = _sanitized(
        _stray_tags_as_text(html), lambda address: embedded.get(address) or picture(address)
    )
    return "".join(_with_formulas(html, formulas, formula))


def _take_pictures(text: str) -> tuple[str, dict[str, str]]:
    """Colab pastes a picture into the text itself, where it would count as a very long answer."""
    embedded: dict[str, str] = {}

    def shortened(match: re.Match[str]) -> str:
        if len(match[0]) < 1000:
            return match[0]
        address = f"attachment:embedded-{len(embedded)}"
        embedded[address] = match[0]
        return address

    return _PICTURE.sub(shortened, text), embedded


def take_formulas(text: str) -> tuple[str, dict[str, Formula]]:
    """The text with a stand-in for each formula. JupyterLab too finds them before Markdown."""
    text = _STAND_IN.sub("\ufffd", text)
    formulas: dict[str, Formula] = {}
    pieces, copied, position = [], 0, 0
    unclosed = 0
    while unclosed < 100 and (match := _CODE_OR_MATH.search(text, position)):
        position = match.end()
        if not match["opening"]:
            continue
        if found := _formula_at(text, match.start(), match["opening"]):
            stand_in = chr(_FIRST_STAND_IN + len(formulas))
            formulas[stand_in] = found
            pieces += [text[copied : match.start()], stand_in]
            copied = position = match.start() + len(found.source)
        else:
            unclosed += 1  # Each costs a long search.
    return "".join([*pieces, text[copied:]]), formulas


def _formula_at(text: str, start: int, opening: str) -> Formula | None:
    is_environment = opening.startswith(r"\begin")
    closing = opening.replace(r"\begin", r"\end").replace("(", ")").replace("[", "]")
    tokens = re.compile(rf"{re.escape(closing)}|\\.|[{{}}]|\n[ \t]*\n")
    body, depth = start + len(opening), 0
    for token in tokens.finditer(text, body, body + _LONGEST_FORMULA):
        if token[0] == closing and depth <= 0:
            source = text[start : token.end()]
            latex = source if is_environment else text[body : token.start()]
            if opening == r"\[" and not re.search(r"[\\=^_]", latex):
                return None  # Markdown's way to write [1].
            return Formula(source, latex, display=opening != "$" and "(" not in opening)
        if token[0].isspace() and not is_environment:
            break
        depth += {"{": 1, "}": -1}.get(token[0], 0)
    return None


def _checkbox(match: re.Match[str]) -> str:
    return "☐ " if match[1] == " " else "☑ "


def _stray_tags_as_text(html: str) -> str:
    """`<unk>` and `a<b and c>d` are no markup, and whoever marks them must see them."""
    markup = {*_OFTEN_UNCLOSED.split(), *re.findall(r"</([\w-]+)", html.lower())}
    return re.sub(
        r"<([A-Za-z][\w-]*)",
        lambda tag: tag[0] if tag[1].lower() in markup else escape(tag[0]),
        html,
    )


def _sanitized(html: str, picture: Callable[[str], str | None]) -> str:
    room = _ROOM_FOR_PICTURES

    def checked(tag: str, name: str, value: str) -> str | None:
        nonlocal room
        if name == "src":
            url = value if value.startswith("data:") else picture(unquote(value)) or ""
            room -= len(url)
            return url if room > 0 and _PICTURE.fullmatch(url) else f"{_ABSENT}{value}"
        if name == "href":
            return value if re.match(r"https?://|mailto:", value) else None
        if name == "class":  # The highlighter's, and none of the page's own.
            return value if len(value) <= 2 else None
        return value

    clean = nh3.clean(
        html,
        tags=nh3.ALLOWED_TAGS - {"area", "map"} | {"font", "tfoot"},
        attributes=_ATTRIBUTES,
        attribute_filter=checked,
        url_schemes={"http", "https", "mailto", "data", "attachment"},
        filter_style_properties=set(_STYLES.split()),
    )
    return HTML_TAG.sub(lambda tag: _told_if_absent(tag[0]), clean)


def _told_if_absent(tag: str) -> str:
    """A browser shows nothing for a picture that it lacks, so an answer could seem blank."""
    if not re.match(r"<img\b", tag):
        return tag
    attributes = dict(re.findall(r'(\w+)="([^"]*)"', tag))
    if not (source := attributes.get("src", _ABSENT)).startswith(_ABSENT):
        return tag
    address = unescape(source.removeprefix(_ABSENT))
    if re.match("https?://", address):
        where = f'<a href="{escape(address)}">{escape(address)}</a>'
    else:
        where = "" if address.startswith("data:") else escape(unquote(address))
    about = ", ".join(filter(None, [escape(unescape(attributes.get("alt", ""))), where]))
    return f"<em>[A picture that cannot be shown here{': ' if about else ''}{about}]</em>"


def _with_formulas(
    html: str, formulas: dict[str, Formula], show: Callable[[Formula], str]
) -> Iterator[str]:
    def restored(piece: str, how: Callable[[Formula], str]) -> str:
        return _STAND_IN.sub(lambda m: how(formulas[m[0]]) if m[0] in formulas else "", piece)

    code_depth = 0
    for piece in HTML_TAG.split(html):
        if piece.startswith("<"):
            if tag := re.match(r"<(/?)(?:code|pre)\b", piece):
                code_depth += -1 if tag[1] else 1
            yield restored(piece, lambda found: quote(found.source, safe="$ "))
        else:
            yield restored(piece, (lambda found: escape(found.source)) if code_depth else show)
