"""Datasets, runs and decisions for tests, made through the same services as users' own."""

import io
import json

from django.core.management import CommandError, call_command

from capbench_site.accounts.models import User
from capbench_site.core.progress import SILENT
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from datasets.reading import Purpose, ReadOptions, rows_from_records
from datasets.versions.drafts import Edit, draft_changes
from datasets.versions.importing import import_tasks
from datasets.versions.publishing import publish
from evaluation.importing.runs import import_run
from evaluation.runs.models import Run
from evaluation.scores.scorers import new_config
from review.ledger.deciding import recording
from review.ledger.verdicts.models import Verdict

PASSWORD = "a password for tests"


def person(role, name=None):
    return User.objects.create_user(name or role, password=PASSWORD, role=role)


def row(task_id, response, reference="Jane Austen", question=None, **fields):
    question = question or f"Who wrote book {task_id}?"
    task = {"task_id": task_id, "input_text": question, "expected_output": reference}
    return {**task, "response": response, **fields}


def choice_row(task_id, response, key="B", **fields):
    choices = ["Mars", "Jupiter", "Saturn", "Venus"]
    return row(task_id, response, key, f"Which is planet {task_id}?", choices=choices, **fields)


def log_row(task_id, response, passages=("Austen wrote it.",), **fields):
    """For `make_run(…, logs=True)`: it has no reference."""
    question = {"task_id": task_id, "input_text": f"Who wrote book {task_id}?"}
    return {**question, "response": response, "contexts": list(passages), **fields}


def make_dataset(rows, name="quiz"):
    reading = rows_from_records(rows, purpose=Purpose.TASKS)
    with running.with_follow_ups(SILENT):
        return import_tasks(readings=[reading], name=name, by=None).dataset


def make_run(rows, name=None, dataset="quiz", model="", logs=False, **config):
    options = ReadOptions(logs=logs)
    with running.with_follow_ups(SILENT):
        return import_run(
            read=lambda purpose: rows_from_records(rows, purpose=purpose, options=options),
            name=name or f"run-{Run.objects.count() + 1}",
            dataset_name=dataset,
            config=new_config(**config),
            model=model,
            options=options,
            by=None,
        ).runs[0]


def verdict(run, task_id):
    return Verdict.objects.get(run=run, task__task_id=task_id)


def decide(by, run, task_id, decision, resolve=False, **fields):
    result = run.results.get(task__task_id=task_id)
    entry = recording.Entry(result.pk, decision, **fields)
    return recording.decide(result=result, entry=entry, by=by, resolve=resolve)


def change(dataset, task_id, kind, by=None, **value):
    """Draft one change and publish it, with all that follows."""
    edit = Edit(dataset.tasks.get(task_id=task_id), kind, value)
    draft_changes(dataset=dataset, edits=[edit], by=by)
    with running.with_follow_ups(SILENT):
        return publish(dataset=dataset, by=by)


def run_jobs():
    """Do what the worker would, and fail where a job does."""
    while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
        job = running.run(job.pk, wait=True)
        assert job is None or job.state != Job.State.FAILED, job.error


def command(name, *arguments):
    """Run a command in this process, and return its JSON. A refusal raises CommandError."""
    out = io.StringIO()
    try:
        call_command(name, *map(str, arguments), "--json", stdout=out)
    except CommandError as error:
        if not str(error):  # a check that fails prints its reasons, and exits with none
            print(out.getvalue())
        raise
    return json.loads(out.getvalue())


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def read_jsonl(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
