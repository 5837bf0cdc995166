"""The files of a report. No Django."""

import hashlib
import re
from collections.abc import Mapping
from typing import IO

from capbench_site.core.errors import UserError

FORMAT = 2
SUMS, SIGNATURE = "SHA256SUMS", "signature.json"
FILES = {
    "summary.html": "The executive summary: one file, with its charts, fit to print",
    "memo.md": "The technical memo",
    "summary.json": "The figures, as the summary command prints them",
    "results.json": "Every result, with its score, decisions and verdict",
    "results.csv": "The same, for a spreadsheet",
    "diagnostics.csv": "Each result's metrics, its place in the queue, and why it was flagged",
    "decisions.csv": "Every decision, also those that were superseded",
    "exclusions.csv": "The excluded tasks, each with its reason",
    "dataset_summary.csv": "Rates by source, category and subcategory",
    "dataset_manifest.csv": "Scope, split, profile and fingerprints",
    "checkpoint.jsonl": "The answers, to import or replay",
    "report.json": "The version, scoring configuration, every audit, and the trail's entry",
    "audit.json": "The leading audit's strata and sample, to recompute its estimate",
    "other_audits.json": "The same for every other audit",
    SIGNATURE: "The server's Ed25519 signature of all the other files",
}
FIRST_FILES = FILES.keys() - {"other_audits.json", SIGNATURE}  # those of format 1
_LINE = re.compile(r"([0-9a-fA-F]{64}) [ *]([^/\\\x00]+)")


def sha256(file: IO[bytes]) -> str:
    whole = hashlib.sha256()
    while chunk := file.read(1 << 20):
        whole.update(chunk)
    return whole.hexdigest()


def read_sums(text: str) -> dict[str, str]:
    """As `sha256sum` writes them. A name with a folder in it is refused."""
    sums: dict[str, str] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if found := _LINE.fullmatch(line.replace("  ./", "  ", 1)):
            if sums.setdefault(found[2], found[1].lower()) != found[1].lower():
                raise UserError(f"{SUMS}, line {number}: a second checksum for {found[2]}.")
        elif line.strip():
            raise UserError(f"{SUMS}, line {number}: not a checksum and a file's name.")
    return sums


def sums_text(sums: Mapping[str, str]) -> bytes:
    return "".join(f"{sums[name]}  {name}\n" for name in sorted(sums)).encode()


def signed_text(sums: Mapping[str, str]) -> bytes:
    """What the signature is of: SHA256SUMS, without the signature's own line."""
    return sums_text({name: value for name, value in sums.items() if name != SIGNATURE})
