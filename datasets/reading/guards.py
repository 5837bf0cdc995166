"""The apostrophe that keeps a spreadsheet from running a CSV cell as a formula."""

import re

# Text that starts with apostrophes of its own gets one more, so that the guard can be undone.
_RISKY = re.compile(r"'*+(?:[\t\r]|\s*+[=+\-@＝＋－＠])")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?")
_QUOTED_SIGN = re.compile(r"'[^\w\s']{1,3}'")


def guard(text: str) -> str:
    return "'" + text if _RISKY.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def unguard(text: str) -> str:
    return text[1:] if text[:1] == "'" and _RISKY.match(text, 1) else text


def unguard_unless_quoted(text: str) -> str:
    """For a file that may not be ours, where `'+' adds` is likelier a quotation."""
    return text if _QUOTED_SIGN.match(text) else unguard(text)
