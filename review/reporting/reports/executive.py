"""The executive summary: one HTML file that needs no other, and runs no script."""

import base64
import hashlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

import capbench_site
from review.reporting.dashboard.overview import Overview
from review.reporting.reports.facts import described, standing

_SHEETS = ("site.css", "charts.css", "dashboard.css")


@cache
def _styles() -> str:
    folder = Path(capbench_site.__file__).parent / "static" / "capbench"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in _SHEETS)


def content_policy() -> str:
    """It lets the file's own styles in, and nothing else."""
    styles = base64.b64encode(hashlib.sha256(_styles().encode()).digest()).decode()
    return f"default-src 'none'; img-src data:; style-src 'sha256-{styles}'"


def page_context(overview: Overview, facts: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "run": overview.run,
        "overview": overview,
        "summary": overview.summary,
        "facts": facts,
        "described": described(facts),
    }


def executive_summary(overview: Overview, facts: Mapping[str, Any]) -> str:
    own = {"styles": mark_safe(_styles()), "policy": content_policy(), "standing": standing(facts)}
    return render_to_string("review/reports/executive.html", page_context(overview, facts) | own)
