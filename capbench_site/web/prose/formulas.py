"""TeX as MathML, which browsers draw with no script."""

import html
import re
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it.rules_inline import StateInline

# A lone dollar sign opens a formula only as in Pandoc, so "$5 and $10" stays money.
_FORMULA = re.compile(
    r"\$\$(?P<shown>[^$]{1,2000})\$\$|\\\[(?P<bracketed>.{1,2000}?)\\\]|\\\((.{1,500}?)\\\)"
    r"|\$(?=\S)(?![\d.,]+ [a-z]{2})((?:\\\$|[^$\n]){1,500})(?<=[^\s\\])\$(?![0-9A-Za-z])",
    re.DOTALL,
)
_MACRO = re.compile(r"\\(?:(?:re)?new|def(?![a-z])|Declare)")  # these can grow without end
_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"),
    *("linethickness", "movablelimits", "columnalign", "notation", "width"),
}


def formula_rule(state: StateInline, silent: bool) -> bool:
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        token = state.push("formula", "", 0)
        token.markup, token.content = found[0], found[found.lastindex or 0]
        token.info = "block" if found.lastgroup else "inline"
    state.pos = found.end()
    return True


def as_mathml(tex: str, display: str) -> str | None:
    """None where it cannot be read."""
    if _MACRO.search(tex):
        return None
    tex = re.sub(r"(?<!\\)%", r"\\%", tex)  # a per cent sign, since a comment would be hidden
    try:
        formula = convert_to_element(tex.replace("{aligned}", "{align*}"), display=display)
    except Exception:  # the library's errors share no base
        return None
    for element in formula.iter():
        element.text = element.text and html.unescape(element.text)
        element.attrib = {n: v for n, v in element.attrib.items() if n in _ATTRIBUTES}
    return tostring(formula, "unicode", method="html")
