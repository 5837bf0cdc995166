"""All that can be read from the home in CAPBENCH_HOME. As a program, it prints that as JSON."""

import gc
import hashlib
import html
import json
import os
import re
import sys
from pathlib import Path
from urllib.parse import urljoin, urlsplit


def contents():
    """What a release records, and each later one must find again."""
    from django.apps import apps

    from capbench_site.running.backups.tables import LEFT_OUT
    from datasets.tasks.models import Version
    from evaluation.runs.models import Run
    from review.reporting.sign_offs.models import SignOff
    from tests.making import command, read_jsonl

    def exported(*arguments):
        command(*arguments, "--out", "rows.jsonl")
        return read_jsonl(Path("rows.jsonl"))

    def signed_files(run):
        command("report", run, "--out", run)
        assert command("verify", run)["ok"], "a report signed by that release no longer verifies"
        return {f.name: hashlib.sha256(f.read_bytes()).hexdigest() for f in Path(run).iterdir()}

    trail = command("verify")  # the first command, so it also migrates
    models = apps.get_models(include_auto_created=True)
    kept = {m._meta.label_lower: m for m in models if m._meta.label_lower not in LEFT_OUT}
    runs = list(Run.objects.values_list("name", flat=True))
    versions = Version.objects.values_list("dataset__name", "number")
    signed = SignOff.objects.values_list("run__name", flat=True)
    return {
        "trail": trail,
        "rows": {label: n for label, model in kept.items() if (n := model._base_manager.count())},
        "summaries": {run: command("summary", run) for run in runs},
        "results": {run: exported("export", run) for run in runs},
        "tasks": {f"{d} {n}": exported("export_tasks", d, "--version", n) for d, n in versions},
        "signed": {run: signed_files(run) for run in signed},
    }


def pages():
    """Follows links from the front page, to one address for each route. Gives their statuses."""
    from django.test import Client
    from django.urls import resolve

    from capbench_site.accounts.models import User
    from evaluation.runs.models import Run

    client = Client(raise_request_exception=False, SERVER_NAME="localhost")
    client.force_login(User.objects.get(username="administrator-1"))
    waiting, statuses = ["/", Run.objects.get(name="terse").get_absolute_url()], {}
    while waiting:
        url = waiting.pop()
        if (route := resolve(urlsplit(url).path).url_name) in statuses:
            continue
        response = client.get(url, follow=True)
        statuses[route] = response.status_code
        if response.streaming:
            b"".join(response.streaming_content)
        else:
            links = re.findall(r'<a [^>]*href="([/?][^"]*)"', response.text)
            waiting[:0] = [urljoin(url, html.unescape(link)) for link in links]
    return statuses


def found_by(words):
    from evaluation.runs.models import Run
    from review.ledger.search.finding import search
    from review.ledger.verdicts.models import Verdict

    run = Run.objects.get(name="chatty")
    return [one.task.task_id for one in search(Verdict.objects.filter(run=run), run, words)]


if __name__ == "__main__":
    import django

    gc.set_threshold(100_000, 20, 100)  # as a command has it
    sys.path[0] = str(Path(__file__).resolve().parents[2])
    os.environ["DJANGO_SETTINGS_MODULE"] = "capbench_site.settings"
    django.setup()
    from tests.making import command

    found = {"contents": contents(), "danube": found_by("danube")}
    if "--pages" in sys.argv:
        found["pages"] = pages()
    command("publish", "quiz")  # new rows in many tables, so their ids must go on rightly
    print(json.dumps(found | {"trail_after_a_change": command("verify")}))
