"""What a report rests on, in words."""

from collections.abc import Mapping
from typing import Any

from review.reporting.runs.wording import profile_name


def described(facts: Mapping[str, Any]) -> list[tuple[str, str]]:
    """For people: the report page, the executive summary and the memo all list these."""
    run, dataset, trail = facts["run"], facts["dataset"], facts["trail"]
    config = facts["scoring"]["config"]
    scoring = [
        profile_name(config["profile"]),
        f"similarity by {config['similarity']} {config['model']}".strip(),
    ]
    scoring += (
        [f"meaning by {config['meaning']}"]
        if config.get("meaning", "off") not in ("off", "", None)
        else []
    )
    scoring += [f"pass mark {config['threshold']:g}"] if config["threshold"] is not None else []
    scoring += ["p_correct refitted on this team's decisions"] if config["weights"] else []
    lines = {
        "Model": run["model"],
        "Dataset": f"{dataset['name']}, version {dataset['version']}",
        "Scope": dataset["scope"],
        "Scoring": ", ".join(scoring),
        "Dataset fingerprint": dataset["fingerprint"],
        "Run fingerprint": run["fingerprint"],
        "Trail entry": trail and f"{trail['number']}:{trail['hash']}",
    }
    return [(name, text) for name, text in lines.items() if text]


def standing(facts: Mapping[str, Any]) -> str:
    if signed := facts["sign_off"]:
        who = f"by {signed['by']}" if signed["by"] else "from the command line"
        return f"Signed off {who} on {minute(signed['at'])}."
    return "Not signed off." + (f" As of {minute(facts['trail']['at'])}." if facts["trail"] else "")


def minute(stamp: str) -> str:
    return f"{stamp[:10]} at {stamp[11:16]} UTC"
