"""Uploading decisions that were made elsewhere."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from datasets.reading import Purpose, read_decisions
from datasets.tasks.files import report_notes, report_skipped
from datasets.uploads.forms import NameField
from datasets.uploads.kinds import File, Kind, Settings
from datasets.uploads.previews import FilePreview
from evaluation.runs.models import Run
from review.ledger.deciding.importing import import_decisions
from review.ledger.deciding.rows import RowReader


class DecisionSettings(forms.Form):
    reviewer = NameField(
        "reviewer", help_text="Who decided. Someone unknown is added, without a sign-in."
    )
    resolve = forms.BooleanField(required=False, label="These are a curator’s resolutions")


def _run_in(settings: Settings) -> Run:
    if run := Run.ready.filter(pk=settings["run"]).first():
        return run
    raise UserError("The run is no longer there.")


class DecisionUpload(Kind):
    name = "decisions"
    title = "Import decisions"
    needs = (
        "Each row needs a task’s id and a decision: correct, incorrect, bad_task or unsure. "
        "It may have a note, a better answer, and a column for each aspect of the scorecard."
    )
    form = DecisionSettings

    def purpose(self, settings: Settings) -> Purpose:
        return Purpose.DECISIONS

    def preview(self, file: File, settings: dict[str, Any]) -> FilePreview:
        options = RowReader(_run_in(settings).dataset_id).options(file.options)
        return super().preview(replace(file, options=options), settings)

    def carry_out(
        self, files: Sequence[File], settings: Settings, by: User | None, progress: Progress
    ) -> dict[str, str]:
        (file,) = files
        run = _run_in(settings)
        options = RowReader(run.dataset_id).options(file.options)
        reading = read_decisions(file.path, options=options, name=file.name)
        report_notes([reading], progress)
        progress.stage("Importing decisions")
        done = import_decisions(
            reading=reading,
            run=run,
            reviewer=settings["reviewer"],
            resolve=bool(settings.get("resolve")),
            skip_bad_rows=file.options.skip_bad_rows,
            by=by,
            progress=progress,
        )
        report_skipped(done.skipped, progress)
        message = f"Decisions imported for {done.reviewer.username}: {done.added:,}."
        if done.marked:
            message += f" Answers with new marks: {done.marked:,}."
        if done.unchanged:
            message += f" Already there: {done.unchanged:,}."
        return {"url": run.get_absolute_url(), "message": message}
