"""A run with a little of everything, and ways to forge its report."""

import csv
import hashlib
import io
import json

from django.core.management import CommandError, call_command

from tests.making import change, command, decide, make_run, row
from tests.review.reviewing.audits.making import ANSWERS, audit_of, judge

AWKWARD = '=HYPERLINK("x") <script>alert(1)</script> Zoë | *b*\r\n‮\u2028'


def varied_run(by, name="gpt", **criteria):
    """Two sources, an exclusion, a failed call, a change of mind, a reused verdict, an audit."""
    rows = [
        row(
            f"t{n}",
            ANSWERS[n % 5],
            category=("novels", "poems", AWKWARD)[n % 3],
            subcategory=f"shelf_{n % 4}",
            metadata={"source_dataset": ("library", "=shop")[n % 2], "split": "dev"},
        )
        for n in range(60)
    ]
    rows[0]["response"], rows[1]["response"] = AWKWARD, None
    earlier = make_run(rows, name=f"{name}-before", similarity="lexical")
    decide(by, earlier, "t3", "correct")
    run = make_run(rows, name=name, model="model <1>", similarity="lexical")
    decide(by, run, "t2", "correct")
    decide(by, run, "t2", "incorrect", critical=True, note=AWKWARD, reasons=["hallucination"])
    change(run.dataset, "t4", "set_flag", flag="exclude_from_score", value=True, reason="Dated.")
    run.refresh_from_db()
    sample = audit_of(run, size=25, **criteria)
    judge(by, run, sample)
    return run


def report(run, out, *options):
    command("report", run.name, "--out", out, *options)
    return {path.name: path.read_bytes() for path in out.iterdir()}


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def verify(*arguments):
    """The problems that `verify` finds. It exits non-zero exactly when there are some."""
    out, status = io.StringIO(), 0
    try:
        call_command("verify", *map(str, arguments), "--json", stdout=out)
    except CommandError as error:
        status = error.returncode
    found = json.loads(out.getvalue())
    problems = found["problems"] if "problems" in found else [found["error"]]
    assert status == bool(problems) == (not found.get("ok"))
    return "\n".join(problems)


def redo_checksums(folder):
    files = sorted(path for path in folder.iterdir() if path.name != "SHA256SUMS")
    lines = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in files]
    (folder / "SHA256SUMS").write_text("".join(lines))
