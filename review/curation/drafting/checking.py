"""What a draft must satisfy before a curator spends time on it."""

import re
import unicodedata
from typing import Any

from capbench_site.core.errors import UserError
from datasets.lint import Severity, lint
from datasets.tasks.state import TaskState
from evaluation.scoring import facts as fact_rules
from evaluation.scoring.text import text_of
from review.curation.errands.running import as_text

Facts = list[list[str]]  # each fact's variants, the source's own spelling first

MOST_WORDS = 200
_NOISE = re.compile(r"""[\s\-‐‑–—\u00ad"'“”‘’*_`#>|]""")
_SEPARATOR = re.compile(r"<(?:AND|OR)>")


class Unfit(Exception):
    """The draft is dropped, for the reason in the message."""


def check_word_limit(words: int) -> None:
    if not 1 <= words <= MOST_WORDS:
        raise UserError(f"The word limit must be from 1 to {MOST_WORDS}.")


def words_in(text: str) -> int:
    """A script without spaces has a token for each character, and about two to a word."""
    return max(len(text.split()), len(text_of(text).tokens) // 2)


def quotes(passage: str, source: str) -> bool:
    """Line breaks, hyphenation and the style of quote marks differ between a PDF and a reply."""
    return bool(wanted := _bare(passage).strip(".")) and wanted in _bare(source)


def _bare(text: str) -> str:
    return _NOISE.sub("", unicodedata.normalize("NFKC", text)).casefold()


def holds(text: str, variants: list[str]) -> bool:
    """As the `factual_knowledge` profile would find it."""
    return fact_rules.check([variants], text_of(text)).holds


def read_facts(value: Any) -> Facts:
    """A list of facts, each a text or a list of its variants."""
    if isinstance(value, str):
        return fact_rules.parse(value)
    listed = value if isinstance(value, list) else []
    groups = (each if isinstance(each, list) else [each] for each in listed)
    texts = ([part for one in group for part in _SEPARATOR.split(as_text(one))] for group in groups)
    found = (list(dict.fromkeys(filter(None, map(str.strip, group)))) for group in texts)
    return [variants for variants in found if variants]


def written(facts: Facts) -> str:
    return "<AND>".join("<OR>".join(variants) for variants in facts)


def check_facts(facts: Facts, sources: dict[str, str], words: int) -> None:
    if not facts:
        raise Unfit("It has no fact.")
    for variants in facts:
        if words_in(max(variants, key=words_in)) > words:
            raise Unfit(f"A fact is longer than {words} words.")
        for name, text in sources.items():
            if not holds(text, variants):
                raise Unfit(f"The fact “{variants[0]}” is not in the {name}.")


def lint_notes(draft: TaskState, before: TaskState | None = None) -> list[str]:
    """Warnings for the curator. An error drops the draft, unless the task already had it."""
    old = {finding.message for finding in lint([before])} if before else set()
    findings = [finding for finding in lint([draft]) if finding.message not in old]
    for finding in findings:
        if finding.severity == Severity.ERROR or finding.check == "answer_in_question":
            raise Unfit(f"Lint: {finding.message}")
    return [f"Lint: {finding.message}" for finding in findings]
