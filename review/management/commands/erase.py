from argparse import ArgumentParser
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.names import unknown
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.running import commands
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.custody.erasing import ordering
from review.custody.erasing.extent import extent_of, reach_of


class Command(commands.Command):
    help = "Erase a run, or a dataset with its runs, for good."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("--run", metavar="NAME")
        what.add_argument("--dataset", metavar="NAME")
        what.add_argument("--resume", action="store_true", help="finish erasures that failed")
        parser.add_argument("--yes", action="store_true", help="without it, nothing is erased")

    def run(self, **options: Any) -> dict[str, Any]:
        if options["resume"]:
            failed = list(Job.objects.filter(kind=ordering.JOB, state=Job.State.FAILED))
            for job in failed:
                running.retry(job)
                _finish(job)
            return {"resumed": len(failed)}
        kind = "dataset" if options["run"] is None else "run"
        subject = _find(kind, options[kind])
        extent = extent_of(subject)
        if not options["yes"]:
            what = ", ".join(f"{name.replace('_', ' ')}: {n:,}" for name, n in extent.items())
            raise UserError(f"This would erase {subject.name!r} for good ({what}). Add --yes.")
        if isinstance(subject, Run):
            extent |= reach_of(subject)
            _finish(ordering.erase_run(run=subject, by=None))
        else:
            _finish(ordering.erase_dataset(dataset=subject, by=None))
        if kept := extent.get("published_changes"):
            self.progress.warn(f"Published changes that came from it, and stay: {kept:,}.")
        return {"erased": kind, "name": subject.name, **extent}


def _find(kind: str, name: str) -> Any:
    rows = ordering.erasable(Run.objects.all() if kind == "run" else Dataset.objects.all())
    if found := rows.filter(name=name.strip()).first():
        return found
    raise unknown(kind, name, list(rows.values_list("name", flat=True)))


def _finish(job: Job) -> None:
    running.run(job.pk, wait=True)
    job.refresh_from_db()
    if job.state != Job.State.DONE:
        raise UserError(f"The erasure is not finished. {job.error} `erase --resume` goes on.")
