"""The files of a report. No Django."""

import hashlib
import re
from typing import IO

from capbench_site.core.errors import UserError

FORMAT = 1
SUMS = "SHA256SUMS"
FILES = {
    "summary.html": "The executive summary: one file, with its charts, fit to print",
    "memo.md": "The technical memo",
    "summary.json": "The figures, as `summary` prints them",
    "results.json": "Every result, with its score, decisions and verdict",
    "results.csv": "The same, for a spreadsheet",
    "diagnostics.csv": "Each result's metrics, its place in the queue, and why it was flagged",
    "decisions.csv": "Every decision, also those that were superseded",
    "exclusions.csv": "The excluded tasks, each with its reason",
    "dataset_summary.csv": "Rates by source, category and subcategory",
    "dataset_manifest.csv": "Scope, split, profile and fingerprints",
    "checkpoint.jsonl": "The answers, for `import_run` or `run_model --replay`",
    "report.json": "The version, scoring configuration, every audit, and the trail's entry",
    "audit.json": "The newest audit's strata and sample, to recompute its estimate",
}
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
