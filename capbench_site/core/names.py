"""Names that people give to datasets, runs and each other."""

import unicodedata
from difflib import get_close_matches

from capbench_site.core.errors import UserError

LONGEST_NAME = 150


def clean_name(name: str, kind: str) -> str:
    name = name.strip()
    if not name:
        raise UserError(f"The {kind} needs a name.")
    if len(name) > LONGEST_NAME:
        raise UserError(f"The {kind}'s name is longer than {LONGEST_NAME} characters.")
    if any(unicodedata.category(character) in {"Cc", "Cs"} for character in name):
        raise UserError(f"The {kind}'s name holds a line break or another control character.")
    return name


def unknown(kind: str, name: str, known: list[str]) -> UserError:
    near = get_close_matches(name, known, n=3) or known[:10]
    hint = f"Known: {', '.join(near)}." if near else "There are none yet."
    return UserError(f"There is no {kind} called {name!r}. {hint}")
