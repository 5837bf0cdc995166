"""Text that JSON can carry and databases cannot: NUL, and halves of surrogate pairs."""

import re

UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def whole(text: str) -> str:
    """With each lone surrogate replaced by U+FFFD."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def storable(text: str) -> str:
    return whole(text.replace("\0", ""))
