"""What `verify` found, for a person. No Django."""

from collections.abc import Mapping
from typing import Any

_COUNTS = {
    **{n: n for n in ("entries", "tasks", "decisions", "verdicts", "marks", "audits", "matchups")},
    "sign_offs": "sign-offs",
    "erased_runs": "erased runs",
}


def describe_trail(found: Mapping[str, Any]) -> str:
    if not found["ok"]:
        return "\n".join(["The audit trail does not verify.", *found["problems"]])
    counts = ", ".join(f"{label} {found[name]:,}" for name, label in _COUNTS.items() if found[name])
    lines = [f"The audit trail verifies: {counts or 'it is empty'}.", *_unchecked(found)]
    return "\n".join(
        lines + [f"Its head, to keep somewhere else: {found['head']}"] * bool(found["head"])
    )


def _unchecked(found: Mapping[str, Any]) -> list[str]:
    return [f"Not checked. {what}" for what in found["unchecked"]]


def describe_report(found: Mapping[str, Any]) -> str:
    lines = ["The report does not verify.", *found["problems"]]
    if found["ok"]:
        lines = [
            f"The report verifies: {found['files']} files match their checksums, and its figures "
            f"follow from its {found['results']:,} rows.",
            f"Its checksums, to compare with the sender's: {found['checksums']}",
            *_unchecked(found),
        ]
        if key := found["public_key"]:
            lines.append(f"It is signed with the key {key}")
    others = ", ".join(found["unlisted"])
    return "\n".join(lines + [f"No part of the report, and not checked: {others}"] * bool(others))
