"""The documents of a 0.1.0 report cannot be made again, so their claims are checked one by one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import unescape
from typing import Any

from capbench_site.core.wording import percent
from review.reporting.reports.reading import Folder, read_text
from review.reporting.runs.figures import leading_audit

UNCHECKED = (
    "This report has format 1. It bears no signature, and its earlier audits, its charts and the "
    "rest of its prose are taken as written."
)
_MARKUP = re.compile(r"<style>.*?</style>|<[^<>]*>|[|*\\]", re.DOTALL)
_CRITERION = re.compile(
    r"(?:Accuracy of at least|Critical errors of at most) \S+ (?:met|missed|not)"
)
_LEADS = {
    "summary.html": re.compile(
        r'"label">([^<]*)</h2>\s*<p class="number">[^>]*id="headline">([^<]*)<'
    ),
    "memo.md": re.compile(r"^\*\*(A[^:*]*): ([^*]*)\.\*\*", re.MULTILINE),
}


def false_claims(
    folder: Folder, figures: Mapping[str, Any], audits: Sequence[Mapping[str, Any]]
) -> Iterator[str]:
    lead, claims = _claims(figures)
    lines = [[f"{c['label']}: {c['status'].split()[0]}" for c in a["criteria"]] for a in audits]
    listed = [line for criteria in lines for line in criteria]
    for name, pattern in _LEADS.items():
        text = read_text(folder, name)
        plain = " ".join(unescape(_MARKUP.sub(" ", text)).split())
        if pattern.findall(text) != [lead]:
            yield f"{name} does not lead with {': '.join(lead)}, which the rows give."
        yield from (f"{name} does not say {c}, as the rows do." for c in claims if c not in plain)
        beside_the_headline = lines[0] if lines and name == "summary.html" else []
        if _CRITERION.findall(plain) != beside_the_headline + listed:
            yield f"{name} does not say of the criteria what the rows give."


def _claims(figures: Mapping[str, Any]) -> tuple[tuple[str, str], list[str]]:
    claims = [
        f"Pass rate {percent(figures['pass_rate'])}",
        f"Capability {figures['capability'] or 'Not rated'}",
        *(f"{name.title()} {figures[name]}" for name in ("reliability", "posture")),
    ]
    if not (audited := leading_audit(figures)):
        return ("Adjudicated rate", percent(figures["adjudicated_rate"])), claims
    if audited["low"] != audited["high"]:
        claims.append(f"95% interval {percent(audited['low'])} to {percent(audited['high'])}")
    label = "Audited accuracy" if audited["finished"] else "Audited accuracy, so far"
    return (label, percent(audited["estimate"])), claims
