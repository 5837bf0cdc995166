"""Uploading a model's answers."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from datasets.reading import Purpose, read_rows
from datasets.uploads.forms import DatasetChoice, NameField, chosen_dataset, dataset_name, stem_of
from datasets.uploads.kinds import File, Kind, Settings
from datasets.uploads.previews import FilePreview, preview_file
from evaluation.importing.runs import import_run
from evaluation.scores.scorers import new_config
from evaluation.scoring import PROFILES, ScoringConfig

_PLAIN_NAMES = {"source_preserved": "Automatic (by task)"}


class RunSettings(DatasetChoice):
    no_dataset = "Find it, or make a new one"
    field_order = ["name", "model", "dataset", "new_dataset", "profile"]

    name = NameField("run", label="Name of the run")
    model = forms.CharField(
        required=False, max_length=200, help_text="The one that gave the answers."
    )
    new_dataset = NameField(
        "dataset", label="Name for a new dataset", required=False, help_text="Empty: the run’s."
    )
    profile = forms.ChoiceField(
        label="How to score", choices=lambda: [(n, _PLAIN_NAMES.get(n, n)) for n in PROFILES]
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if profile := PROFILES.get(self["profile"].value()):
            self["profile"].help_text = profile.description


class RunUpload(Kind):
    name = "run"
    title = "Import answers"
    needs = (
        "Each row needs a question, a reference and the model’s response. For a dataset that is "
        "already here, the response and the task’s id or question will do."
    )
    form = RunSettings

    def purpose(self, settings: Settings) -> Purpose:
        return Purpose.RESPONSES if chosen_dataset(settings) else Purpose.RUN

    def defaults(self, file_name: str) -> dict[str, Any]:
        return {"name": stem_of(file_name), "profile": ScoringConfig().profile}

    def preview(self, file: File, settings: dict[str, Any]) -> FilePreview:
        preview = super().preview(file, settings)
        is_bare = preview.questions and not chosen_dataset(settings)
        if (
            is_bare
            and not preview_file(file.path, file.name, Purpose.RESPONSES, file.options).questions
        ):
            preview.questions.append("If its tasks are in a dataset already, choose that dataset.")
        return preview

    def carry_out(
        self, files: Sequence[File], settings: Settings, by: User | None, progress: Progress
    ) -> dict[str, str]:
        (file,) = files
        done = import_run(
            read=lambda purpose: read_rows(
                file.path, purpose=purpose, options=file.options, name=file.name
            ),
            name=settings["name"],
            dataset_name=dataset_name(settings) or None,
            config=new_config(profile=settings["profile"]),
            options=file.options,
            model=settings.get("model", "").strip(),
            by=by,
            progress=progress,
        )
        first, *others = done.runs
        what = f"{len(done.runs)} runs" if others else f"{first.result_count:,} answers"
        message = f"Imported and scored {what}." if done.added else "This run was here already."
        return {"url": reverse("runs") if others else first.get_absolute_url(), "message": message}
