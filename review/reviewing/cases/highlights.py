"""Marking a case's texts: the words that match, and those that the score found in conflict."""

import re

from django.utils.html import format_html
from django.utils.safestring import SafeString

from capbench_site.templatetags.pages import marked

Spans = list[tuple[int, int]]


def conflicts_in(text: str, other: str, reason: str) -> Spans:
    """Where `text` has words that the reason quotes, and that the other side lacks."""
    quotes = [rf"(?<!\w){re.escape(quote)}(?!\w)" for quote in re.findall("“(.+?)”", reason)]
    own = [quote for quote in quotes if not re.search(quote, other, re.IGNORECASE)]
    return [found.span() for found in re.finditer("|".join(own), text, re.I)] if own else []


def with_marks(text: str, matches: Spans, conflicts: Spans) -> SafeString:
    html, at = SafeString(), 0
    for start, end in conflicts:
        html += _part(text, matches, at, start)
        html += format_html('<mark class="differs">{}</mark>', text[start:end])
        at = end
    return html + _part(text, matches, at, len(text))


def _part(text: str, spans: Spans, start: int, end: int) -> SafeString:
    inside = [(max(a, start) - start, min(b, end) - start) for a, b in spans]
    return marked(text[start:end], [(a, b) for a, b in inside if a < b])
