"""What `verify` found, for a person. No Django."""

from collections.abc import Mapping
from typing import Any


def describe_trail(found: Mapping[str, Any]) -> str:
    if not found["ok"]:
        return "\n".join(["The audit trail does not verify.", *found["problems"]])
    erased = f", erased runs {found['erased_runs']:,}" if found["erased_runs"] else ""
    head = f"\nIts head, to keep somewhere else: {found['head']}" if found["head"] else ""
    return (
        f"The audit trail verifies: entries {found['entries']:,}, decisions "
        f"{found['decisions']:,}, audits {found['audits']:,}, sign-offs {found['sign_offs']:,}"
        f"{erased}.{head}"
    )


def describe_report(found: Mapping[str, Any]) -> str:
    lines = ["The report does not verify.", *found["problems"]]
    if found["ok"]:
        lines = [
            f"The report verifies: {found['files']} files match their checksums, and its figures "
            f"follow from its {found['results']:,} rows.",
            f"Its checksums, to compare with the sender's: {found['checksums']}",
        ]
    others = ", ".join(found["unlisted"])
    return "\n".join(lines + [f"No part of the report, and not checked: {others}"] * bool(others))
