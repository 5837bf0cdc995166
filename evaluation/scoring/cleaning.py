"""Takes reasoning, markup and typography out of a text. Case and punctuation stay."""

import html
import re
import unicodedata

_NAME = "think|thinking|thoughts?|reasoning|scratchpad|seed:think"
_TAG = re.compile(
    r"```.{0,20000}?```|`[^`\n]{1,200}`"  # code, where a tag is only text
    rf"|(?P<opens><(?:{_NAME})(?: [^<>\n]{{0,80}})?>|[\[◁]think[\]▷](?!\()|<\|begin_of_thought\|>"
    r"|(?:<\|start\|>assistant)?<\|channel\|>(?:analysis|commentary)<\|message\|>"
    r"|\A\s{0,4}(?-i:analysis(?=[A-Z])))"
    rf"|(?P<closes></(?:{_NAME})>|[\[◁]/think[\]▷]|<\|end_of_thought\|>"
    r"|<\|channel\|>final<\|message\|>|assistantfinal)",
    re.I | re.S,
)
_CLOSING_TAG = re.compile(_TAG.pattern[_TAG.pattern.index("(?P<closes>") :], re.I)
END_OF_TURN = re.compile(
    r"<\|(?:im_end|im_start|endoftext|eot_id|end|return|user)\|>|</s>|\[INST\]"
)

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ"
_POWER = re.compile(f"[{_RAISED}]+")
_LOWERED = str.maketrans(_RAISED, "0123456789+-n")
_MIXED_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_TYPOGRAPHY = str.maketrans(
    {
        **dict.fromkeys("−‐‑‒–﹣", "-"),
        **dict.fromkeys("’‘ʼ´ʻ", "'"),
        **dict.fromkeys("“”„«»", '"'),
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad\ufe0f™®", ""),
        "—": " — ",
        "º": "°",
        "˚": "°",
        "♯": "#",
        "İ": "I",  # folding it would leave a stray dot
    }
)
_FOREIGN_DIGIT = re.compile(r"(?![0-9])\d")
_SURROGATE = re.compile("[\ud800-\udfff]")

_MATH = re.compile(r"\$\$?([^$\s](?:[^$\n]{0,200}[^$\s])?)\$\$?(?!\d)")
_FRACTION = re.compile(r"\\[dt]?frac ?(?:\{([^{}]{1,40})\}|(\d)) ?(?:\{([^{}]{1,40})\}|(\d))")
_MIXED_LATEX = re.compile(r"(?<=\d)(?:\\[,;])?(?=\\[dt]?frac)")
_BRACED_POWER = re.compile(r"\^\{([^{}]{1,20})\}")
_COMMANDS = {"times": "×", "cdot": "×", "pi": "π", "sqrt": "√", "circ": "°", "infty": "∞"}
_COMMAND = re.compile(
    r"\^?\\(circ)\b|\\(times|cdot|pi|sqrt|infty)\b"
    r"|\\(?:text\w*|math\w+|left|right|displaystyle|approx)\b|\\[,;!()\[\]]|\\(?=[%$ ])"
)
_BOXED = re.compile(r"\\boxed\b")
_CITATION = re.compile(r"(?<=[^\s\[])[ ]?(?:\[\^?\d{1,2}\^?\])+")
_HTML = re.compile(r"</?(?:b|i|em|strong|p|br|span|div|u|li|ul|ol|code|answer)\s?/?>", re.I)


def without_reasoning(response: str) -> str:
    """The answer proper. A block that never closes, or that opened in the prompt, counts too."""
    start, end = answer_bounds(response)
    return response[start:end]


def answer_bounds(response: str) -> tuple[int, int]:
    """What follows the last reasoning or, if that is nothing, what came before the first."""
    if not (spans := reasoning_spans(response)):
        return 0, len(response)
    edges = [0, *(edge for span in spans for edge in span), len(response)]
    parts = list(zip(edges[::2], edges[1::2], strict=True))
    return next((part for part in parts[::-1] if response[slice(*part)].strip()), parts[-1])


def reasoning_spans(response: str) -> list[tuple[int, int]]:
    if not any(sign in response for sign in ("<", "[", "◁", "analysis", "assistantfinal")):
        return []
    spans, at = [], 0
    while tag := _TAG.search(response, at):
        at = tag.end()
        if tag["opens"]:
            closing = _CLOSING_TAG.search(response, at)
            at = closing.end() if closing else len(response)
            spans.append((tag.start(), at))
        elif tag["closes"]:  # chat templates often hold the opening tag themselves
            spans = [(0, at)]
    return spans


def encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which no tokenizer or hash accepts."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def clean(text: str) -> str:
    if "&" in text and ";" in text:
        text = html.unescape(text)
    if not text.isascii():
        text = _unify(text)
    if "$" in text:
        text = _MATH.sub(r"\1", text)
    if "\\" in text or "{" in text:
        text = _without_latex(text)
    if "[" in text:
        text = _CITATION.sub("", text)
    if "<" in text:
        text = _HTML.sub(" ", text)
    return text.strip()


def _unify(text: str) -> str:
    # NFKC alone would read 2⁵ as 25, and 1½ as 11/2.
    text = _POWER.sub(_lowered, encodable(text))
    text = _MIXED_FRACTION.sub(" ", text).translate(_TYPOGRAPHY)
    text = unicodedata.normalize("NFKC", text).replace("⁄", "/")
    return _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), text)


def _lowered(power: re.Match[str]) -> str:
    return "+" if power[0] == "⁺" else "^" + power[0].translate(_LOWERED)  # H⁺ is a charge


def _without_latex(text: str) -> str:
    text = _FRACTION.sub(r"\1\2/\3\4", _MIXED_LATEX.sub(" ", text.replace("{,}", ",")))
    text = _COMMAND.sub(lambda found: _COMMANDS.get(found[1] or found[2], ""), text)
    return _BOXED.sub(" ", _BRACED_POWER.sub(r"^\1", text))
