import re
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import django
from django.apps import apps

from capbench_site.core.errors import UserError
from capbench_site.running import commands
from capbench_site.signing.signatures import public_key_from
from review.custody.trail.wording import describe_report, describe_trail
from review.reporting.reports.checking import verify_report


class Command(commands.Command):
    help = "Check the audit trail, or with DIR an exported report. It exits with 1 on a problem."
    needs_database = False  # a report is checked on a machine that has none

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="or a report's zip")
        parser.add_argument(
            "--trail", action="store_true", help="with DIR: and that this home wrote the report"
        )
        parser.add_argument(
            "--key", metavar="PUBLIC", help="with DIR: the server's key, which must have signed it"
        )
        parser.add_argument(
            "--head", metavar="NUMBER:HASH", help="a head kept earlier, which must still be there"
        )

    def run(self, **options: Any) -> dict[str, Any]:
        folder, heads = options["folder"], _heads(options["head"])
        if folder is None:
            if options["key"] is not None:
                raise UserError("--key checks a report. Name its folder too.")
            found = self._trail(heads)
        else:
            key = "" if options["key"] is None else public_key_from(options["key"])
            found = verify_report(folder, self.progress, key)
            if found["ok"] and (options["trail"] or heads):
                if entry := found["trail"]:
                    heads.append((entry["number"], entry["hash"], "the report"))
                home = self._trail(heads, found["checksums"])
                found |= {"ok": home["ok"], "problems": home["problems"], "home": home}
        self.status = 0 if found["ok"] else 1
        return found

    def _trail(self, heads: list[tuple[int, str, str]], report: str = "") -> dict[str, Any]:
        if not apps.ready:
            django.setup()
        from capbench_site.running.database import prepare_database
        from review.reporting.proof.verifying import Anchor, verify_trail

        prepare_database()
        anchors = [Anchor(*head) for head in heads]
        return verify_trail(anchors=anchors, report=report, progress=self.progress)

    def describe(self, outcome: dict[str, Any]) -> str:
        if "files" not in outcome:
            return describe_trail(outcome)
        vouched = "\nThis home's trail verifies, and names the report."
        return describe_report(outcome) + vouched * (outcome["ok"] and "home" in outcome)


def _heads(text: str | None) -> list[tuple[int, str, str]]:
    if text is None:
        return []
    if not (found := re.fullmatch(r"([0-9]{1,18}):([0-9a-f]{64})", text.strip())):
        raise UserError("--head takes NUMBER:HASH, as `verify` printed it.")
    return [(int(found[1]), found[2], "--head")]
