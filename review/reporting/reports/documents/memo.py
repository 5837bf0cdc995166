"""The technical memo, in Markdown."""

from collections.abc import Iterator

from review.ledger.exports.markdown import table, text
from review.reporting.reports.documents.basis import standing
from review.reporting.reports.documents.blocks import Bars, Block, Lead, Notice, Pairs, Table
from review.reporting.reports.documents.sections import Matter, memo_sections


def memo(matter: Matter) -> str:
    facts = matter.facts
    parts = [f"# Report on {text(facts['run']['name'])}", text(standing(facts))]
    if note := facts["sign_off"] and facts["sign_off"]["note"]:
        parts.append(f"Note: {text(note)}")
    for section in memo_sections(matter):
        parts += [f"## {text(section.title)}"] * bool(section.title)
        parts += [part for block in section.blocks for part in _written(block)]
    return "\n\n".join(parts) + "\n"


def _written(block: Block) -> Iterator[str]:
    match block:
        case str():
            yield text(block)
        case Notice(words):
            yield f"**Warning.** {text(words)}"
        case Table(header, rows):
            yield table(header, rows)
        case Bars(header, bars):
            yield table(header, [(bar.label, bar.text, bar.note) for bar in bars])
        case Pairs(pairs):
            yield table(("Item", "Value"), pairs)
        case Lead(headline, _, ratings):
            said = filter(None, (headline.standing, headline.margin, headline.trust))
            yield f"**{headline.label}: {headline.figure}.** {text('. '.join(said))}"
            rows = [
                (f"{one.label} · {one.term}", one.value, " ".join(one.reasons)) for one in ratings
            ]
            yield table(("Rating", "Value", "Why"), rows)
