"""A log's questions are people's own words, so they go with the last run that answers them."""

from django.db.models import Exists, OuterRef

from capbench_site.core.bulk import pages_of
from capbench_site.trail.models import TrailEntry
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import states_of
from evaluation.runs.models import Result, Run


def left_behind(dataset: Dataset, without: Run | None = None) -> list[int]:
    """The tasks that a run brought, that still have no reference, and that no run answers."""
    answers = Result.objects.filter(task=OuterRef("pk")).exclude(run=without)
    tasks = dataset.tasks.filter(~Exists(answers), expected_output="", since__in=_of_runs(dataset))
    pages = (states_of(some, dataset.version) for some in pages_of(tasks))
    return [pk for states in pages for pk, state in states.items() if state.is_open]


def _of_runs(dataset: Dataset) -> list[int]:
    """The versions that a run's file made. The trail knows the files of erased runs too."""
    imports = (entry.details for entry in TrailEntry.objects.filter(action="run.imported"))
    files = {said.get("file") for said in imports if said.get("dataset") == dataset.pk}
    return [
        number
        for number, origin in dataset.versions.values_list("number", "origin")
        if any(file.get("sha256") in files for file in origin.get("files", ()))
    ]
