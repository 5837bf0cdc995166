"""Uploading tasks: files of them, or a sheet that was exported and edited."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.core.wording import counted
from datasets.reading import Purpose, told_apart
from datasets.sheets.columns import versions_stamped
from datasets.sheets.importing import import_sheet, looks_whole, new_tasks, notes_on
from datasets.sheets.reading import Sheet, read_sheet
from datasets.sheets.revising import changes_of
from datasets.tasks.files import report_skipped
from datasets.tasks.models import Dataset
from datasets.uploads.forms import DatasetChoice, chosen_dataset, dataset_name, stem_of
from datasets.uploads.kinds import File, Kind, Settings
from datasets.uploads.previews import FilePreview, problem_rows
from datasets.versions.importing import TaskImport, import_tasks


class TaskSettings(DatasetChoice):
    def clean_new_dataset(self) -> str:
        name: str = self.cleaned_data["new_dataset"]
        if Dataset.published.filter(name=name).exists():
            raise forms.ValidationError(
                "That name is taken. To add to that dataset, choose it above."
            )
        return name


class TaskUpload(Kind):
    name = "tasks"
    title = "Import tasks"
    needs = (
        "Each row needs a question and a reference. Several files make one version. "
        "A sheet that you exported and edited becomes unpublished changes, for you to check."
    )
    form = TaskSettings
    most_files = 100

    def purpose(self, settings: Settings) -> Purpose:
        return Purpose.TASKS

    def defaults(self, file_name: str) -> dict[str, Any]:
        return {"new_dataset": stem_of(file_name)}

    def preview(self, file: File, settings: dict[str, Any]) -> FilePreview:
        if sheet := read_sheet(file.path, file.options, file.name):
            return _preview_sheet(sheet, settings)
        return super().preview(file, settings)

    def carry_out(
        self, files: Sequence[File], settings: Settings, by: User | None, progress: Progress
    ) -> dict[str, str]:
        common: dict[str, Any] = {
            "name": dataset_name(settings),
            "skip_bad_rows": files[0].options.skip_bad_rows,
            "by": by,
            "progress": progress,
        }
        progress.stage("Reading", len(files))
        readings = []
        for file in files:
            if sheet := read_sheet(file.path, file.options, file.name):
                if len(files) > 1:
                    raise UserError(f"{file.name} is an edited sheet. Upload it by itself.")
                exclude = bool(settings.get("exclude_missing"))
                return _outcome(
                    import_sheet(sheet=sheet, exclude_missing=exclude, **common), progress
                )
            readings.append(file.read(Purpose.TASKS))
            progress.advance()
        return _outcome(import_tasks(readings=told_apart(readings), **common), progress)


def _preview_sheet(sheet: Sheet, settings: dict[str, Any]) -> FilePreview:
    if "dataset" not in settings and (versions := versions_stamped(sheet.stamp)):
        settings["dataset"] = str(versions[0].dataset_id)
    preview = FilePreview(format="Edited sheet", row_count=len(sheet.rows))
    dataset = chosen_dataset(settings)
    if dataset is None:
        found = new_tasks(sheet)
        preview.changes, preview.problems = {"added": len(found.rows)}, problem_rows(found.problems)
        return preview
    changes = changes_of(sheet, dataset)
    settings["exclude_missing"] = looks_whole(sheet, changes)
    preview.changes = {**changes.counts, "missing": len(changes.deletions)}
    preview.problems = problem_rows(changes.problems)
    preview.notes = notes_on(sheet, changes, dataset)
    if changes.base:
        preview.notes.insert(0, f"It was compared with version {changes.base}, which it came from.")
    return preview


def _outcome(done: TaskImport, progress: Progress) -> dict[str, str]:
    report_skipped(done.skipped, progress)
    said = []
    if done.added:
        said.append(f"Imported {counted(done.added, 'task')} as version {done.version.number}.")
    if done.drafted:
        said.append(f"{counted(done.drafted, 'change waits', 'changes wait')} to be published.")
    url = reverse("dataset-draft" if done.drafted else "dataset", args=[done.dataset.pk])
    return {"url": url, "message": " ".join(said) or "There is nothing new in this upload."}
