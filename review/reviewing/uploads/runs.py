"""Uploading a model's answers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from datasets.reading import Purpose, as_one
from datasets.uploads.forms import DatasetChoice, NameField, chosen_dataset, dataset_name, stem_of
from datasets.uploads.kinds import File, Kind, Settings
from datasets.uploads.previews import FilePreview, for_a_page, preview_file
from evaluation.importing.destinations import overlap_notice
from evaluation.importing.runs import import_run
from evaluation.runs.labels import Labels
from evaluation.scores.scorers import new_config
from evaluation.scoring import PROFILES, ScoringConfig

_WAYS_ON = (
    ("If its tasks are in a dataset already, choose that dataset.", Purpose.RESPONSES, False),
    ("If it has no references, tick “These are logs”.", Purpose.RUN, True),
)
_PLAIN_NAMES = {"source_preserved": "Automatic (by task)"}


class RunSettings(Labels, DatasetChoice):
    no_dataset = "Find it, or make a new one"
    field_order = ["name", "logs", "dataset", "new_dataset", "profile", "meaning", "model"]
    folded = ("meaning", "model", *Labels.base_fields)

    name = NameField("run", label="Name of the run")
    logs = forms.BooleanField(
        required=False,
        label="These are logs",
        help_text="Rows may lack a reference, and new questions join the dataset.",
    )
    meaning = forms.ChoiceField(
        required=False,
        label="Read meaning",
        choices={"": "As the server is set", "off": "No, score by words alone"},
    )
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
        "already here, the response and the task’s id or question will do. Logs need no "
        "reference. Several files make one run."
    )
    most_files = 100
    form = RunSettings

    def purpose(self, settings: Settings) -> Purpose:
        return Purpose.RESPONSES if chosen_dataset(settings) else Purpose.RUN

    def defaults(self, file_name: str) -> dict[str, Any]:
        return {"name": stem_of(file_name), "profile": ScoringConfig().profile}

    def preview(self, file: File, settings: dict[str, Any]) -> FilePreview:
        def notice(rows: Sequence[Any]) -> str:
            return "" if chosen_dataset(settings) else for_a_page(overlap_notice(rows))

        preview = preview_file(file.path, file.name, self.purpose(settings), file.options, notice)
        if preview.questions and not chosen_dataset(settings):
            for advice, purpose, logs in _WAYS_ON:
                options = replace(file.options, logs=logs)
                if not preview_file(file.path, file.name, purpose, options).questions:
                    preview.questions.append(advice)
        return preview

    def carry_out(
        self, files: Sequence[File], settings: Settings, by: User | None, progress: Progress
    ) -> dict[str, str]:
        done = import_run(
            read=lambda purpose: as_one([file.read(purpose) for file in files]),
            name=settings["name"],
            dataset_name=dataset_name(settings) or None,
            config=new_config(profile=settings["profile"], meaning=settings.get("meaning") or None),
            options=files[0].options,
            labels=settings,
            model=settings.get("model", "").strip(),
            by=by,
            progress=progress,
        )
        first, *others = done.runs
        what = f"{len(done.runs)} runs" if others else f"{first.result_count:,} answers"
        message = f"Imported and scored {what}." if done.added else "This run was here already."
        return {"url": reverse("runs") if others else first.get_absolute_url(), "message": message}
