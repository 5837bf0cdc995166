import gzip
import hashlib
import io
import json

from django.core.management import CommandError, call_command

from evaluation.runs.models import Run
from review.ledger.verdicts.models import Verdict
from tests.making import command


def exported(run, folder):
    path = folder / f"{run.name}.bundle"
    command("export_bundle", run.name, "--out", path)
    return path


def loaded(path, *arguments, name="copy"):
    """Decisions never cross datasets, so another name is as good as an empty home."""
    command("import_bundle", path, "--dataset", name, "--name", name, *arguments)
    return Run.objects.get(name=name)


def verdicts(run):
    found = Verdict.objects.filter(run=run).order_by("position")
    return list(found.values_list("task__task_id", "value", "source", "critical", "score_value"))


def repack(path, change):
    """Edit a bundle's records, and make its checksum fit again."""
    records = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()[:-1]]
    change(records)
    body = b"".join(json.dumps(r, separators=(",", ":")).encode() + b"\n" for r in records)
    end = b'{"sha256":"%s"}\n' % hashlib.sha256(body).hexdigest().encode()
    path.write_bytes(gzip.compress(body + end))


def attempt(name, *arguments):
    """The exit status, and the JSON."""
    out, status = io.StringIO(), 0
    try:
        call_command(name, *map(str, arguments), "--json", stdout=out)
    except CommandError as error:
        if not out.getvalue():
            raise
        status = error.returncode
    return status, json.loads(out.getvalue())
