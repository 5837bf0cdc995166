"""The executive summary: one HTML file that needs no other, and runs no script."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any

from capbench_site.core.wording import words
from review.reporting.reports.documents.basis import standing
from review.reporting.reports.documents.blocks import (
    Bar,
    Bars,
    Block,
    Histograms,
    Lead,
    Notice,
    Pairs,
    Section,
    Table,
)
from review.reporting.reports.documents.sections import Matter, executive_sections

_STYLES = Path(__file__).with_name("executive.css").read_text(encoding="utf-8")
_DIGEST = base64.b64encode(hashlib.sha256(_STYLES.encode()).digest()).decode()
# It lets the file's own styles in, and nothing else.
CONTENT_POLICY = f"default-src 'none'; img-src data:; style-src 'sha256-{_DIGEST}'"
_TONES = {"met": "good", "missed": "bad"}
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title} · Executive summary</title>
<link rel="icon" href="data:,">
<style>{styles}</style>
</head>
<body><main>
{body}
</main></body>
</html>
"""


class Html(str):
    """Markup. Any other string is text, and is escaped."""


def tag(name: str, *content: Any, css: str = "", **attributes: Any) -> Html:
    named = {"class": css, **attributes} if css else attributes
    start = "".join(f' {key.replace("_", "-")}="{escape(str(v))}"' for key, v in named.items())
    inner = "".join(part if isinstance(part, Html) else escape(str(part)) for part in content)
    return Html(f"<{name}{start}>{inner}</{name}>")


def executive_summary(matter: Matter) -> str:
    run, dataset, signed = (matter.facts[name] for name in ("run", "dataset", "sign_off"))
    about = (
        *("How often ", tag("bdi", run["model"] or "the model"), " answers correctly, on "),
        *(
            f"{dataset['scope']} of ",
            tag("bdi", dataset["name"]),
            f", version {dataset['version']}.",
        ),
    )
    header = tag(
        "header",
        tag("p", "CapBench · Executive summary", css="label"),
        tag("h1", tag("bdi", run["name"])),
        tag("p", *about),
        tag("p", standing(matter.facts), id="standing"),
        tag("p", signed["note"], css="notice note") if signed and signed["note"] else "",
    )
    body = "\n".join([header, *map(_section, executive_sections(matter))])
    return _PAGE.format(policy=CONTENT_POLICY, title=escape(run["name"]), styles=_STYLES, body=body)


def _section(section: Section) -> Html:
    title = tag("h2", section.title) if section.title else ""
    return tag("section", title, *map(_written, section.blocks))


def _written(block: Block) -> Html:
    match block:
        case Notice(text):
            return tag("p", text, css="notice warn")
        case Table(header, rows):
            head = tag("thead", _row("th", header))
            table = tag("table", head, tag("tbody", *(_row("td", row) for row in rows)))
            return tag("div", table, css="scroll", tabindex=0, role="region", aria_label=header[0])
        case Bars(_, bars):
            return tag("ul", *map(_bar, bars), css="bars")
        case Pairs(pairs, figures):
            items = (tag("div", tag("dt", a), tag("dd", tag("bdi", b))) for a, b in pairs)
            return tag("dl", *items, css="tally" if figures else "facts")
        case Histograms(bands):
            return tag("div", *(_histogram(*item) for item in sorted(bands.items())), css="spreads")
        case Lead():
            return _lead(block)
    return tag("p", block)


def _row(cell: str, values: Iterable[Any]) -> Html:
    return tag("tr", *(tag(cell, tag("bdi", value)) for value in values))


def _lead(lead: Lead) -> Html:
    headline = lead.headline
    criteria = (
        tag("p", f"{c['label']}: ", _badge(c["status"], _TONES.get(c["status"], "warn")))
        for c in lead.criteria
    )
    ratings = (
        tag(
            "div",
            tag("p", f"{one.label} · {one.term}", css="label"),
            tag("p", one.value, css=f"rating {one.tone}"),
            *(tag("p", reason) for reason in one.reasons),
        )
        for one in lead.ratings
    )
    figure = tag("span", headline.figure, css="figure", id="headline")
    return tag(
        "div",
        tag("h2", headline.label, css="label"),
        tag("p", figure, " ", _badge(headline.standing, headline.tone)),
        tag("p", headline.margin, css="margin"),
        tag("p", headline.trust),
        *criteria,
        tag("div", *ratings, css="ratings"),
    )


def _badge(text: str, tone: str) -> Html:
    return tag("span", text, css=f"badge {tone}")


def _bar(bar: Bar) -> Html:
    shapes = [tag("rect", width=f"{bar.share or 0:.1%}", height=12, rx=2)]
    if bar.low is not None and bar.high is not None:
        shapes.append(tag("line", x1=f"{bar.low:.1%}", x2=f"{bar.high:.1%}", y1=6, y2=6))
    drawn = tag("svg", *shapes, height=12, aria_hidden="true")
    return tag("li", tag("bdi", bar.label), drawn, tag("b", bar.text), tag("span", bar.note))


def _histogram(name: str, counts: Sequence[int]) -> Html:
    heights = [round(40 * count / max(*counts, 1), 1) for count in counts]
    columns = (
        tag("rect", x=10 * at, y=f"{40 - height:g}", width=9, height=height)
        for at, height in enumerate(heights)
    )
    said = ", ".join(map(str, counts))
    drawn = tag("svg", *columns, viewBox="0 0 100 40", role="img", aria_label=said)
    return tag("figure", drawn, tag("figcaption", words(name)))
