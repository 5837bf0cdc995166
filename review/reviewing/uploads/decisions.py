"""Uploading decisions that were made elsewhere."""

from collections.abc import Sequence

from django import forms

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from datasets.reading import Purpose, read_decisions
from datasets.tasks.files import report_skipped
from datasets.uploads.forms import NameField
from datasets.uploads.kinds import File, Kind, Settings
from evaluation.runs.models import Run
from review.ledger.decisions.importing import import_decisions


class DecisionSettings(forms.Form):
    reviewer = NameField(
        "reviewer", help_text="Who decided. Someone unknown is added, without a sign-in."
    )
    resolve = forms.BooleanField(required=False, label="These are a curator’s resolutions")


class DecisionUpload(Kind):
    name = "decisions"
    title = "Import decisions"
    needs = (
        "Each row needs a task’s id and a decision: correct, incorrect, bad_task or unsure. "
        "It may have a note."
    )
    form = DecisionSettings

    def purpose(self, settings: Settings) -> Purpose:
        return Purpose.DECISIONS

    def carry_out(
        self, files: Sequence[File], settings: Settings, by: User | None, progress: Progress
    ) -> dict[str, str]:
        (file,) = files
        run = Run.ready.filter(pk=settings["run"]).first()
        if run is None:
            raise UserError("The run is no longer there.")
        progress.stage("Importing decisions")
        done = import_decisions(
            reading=read_decisions(file.path, options=file.options, name=file.name),
            run=run,
            reviewer=settings["reviewer"],
            resolve=bool(settings.get("resolve")),
            skip_bad_rows=file.options.skip_bad_rows,
            by=by,
        )
        report_skipped(done.skipped, progress)
        message = f"Decisions imported for {done.reviewer.username}: {done.added:,}."
        if done.unchanged:
            message += f" Already there: {done.unchanged:,}."
        return {"url": run.get_absolute_url(), "message": message}
