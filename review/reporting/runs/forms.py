from typing import Any

from django import forms

from evaluation.llm.endpoints import endpoints_on_offer
from evaluation.runs.models import Run
from evaluation.scores.scorers import changed_config
from evaluation.scoring import PROFILES, ScoringConfig
from evaluation.scoring.config import BACK_ENDS
from review.reporting.runs.wording import profile_name

STATEMENTS = ("llm_model", "llm_endpoint", "statement_f1_weight")


class RescoreForm(forms.Form):
    profile = forms.ChoiceField(label="Score by", choices=[(p, profile_name(p)) for p in PROFILES])
    threshold = forms.FloatField(
        label="Pass mark",
        required=False,
        min_value=0,
        max_value=1,
        help_text="From 0 to 1. Empty: the profile’s own.",
    )
    min_recall = forms.FloatField(
        label="Least word recall",
        required=False,
        min_value=0,
        max_value=1,
        help_text="An answer that holds a smaller share of the reference’s words does not pass.",
    )
    tolerance = forms.FloatField(
        label="Tolerance for figures",
        required=False,
        min_value=0,
        max_value=1,
        help_text="0.01 lets a figure be 1% off. Empty: as precise as the reference is.",
    )
    meaning = forms.ChoiceField(
        label="Read meaning",
        required=False,
        choices=[
            ("", "As it is"),
            ("on", "Yes, with the default model"),
            ("off", "No, by words alone"),
        ],
        help_text="A small local model reads the answers that words cannot settle.",
    )
    similarity = forms.ChoiceField(label="Similarity back end", choices=[(b, b) for b in BACK_ENDS])
    version = forms.TypedChoiceField(
        label="Dataset version",
        coerce=int,
        help_text="On the last version, the run follows new ones. On an older one, it stays.",
    )
    llm_model = forms.CharField(
        label="Model that marks statements",
        required=False,
        max_length=150,
        help_text="Only for answer_correctness, where each result costs a request.",
    )
    llm_endpoint = forms.ChoiceField(label="Its endpoint", required=False)
    statement_f1_weight = forms.FloatField(
        label="Weight of statement F1", required=False, min_value=0, max_value=1
    )

    def __init__(self, run: Run, data: Any = None, *, profile: str | None = None) -> None:
        assert run.scoring
        self._config = run.scoring.configuration
        initial = {**self._config.to_json(), "meaning": "", "version": run.scoring.version.number}
        super().__init__(data, initial=initial | ({"profile": profile} if profile else {}))
        numbers = range(run.dataset.version, 0, -1)
        self.fields["version"].choices = [(n, f"Version {n}") for n in numbers]  # type: ignore[attr-defined]
        endpoints = [(endpoint.name, endpoint.name) for endpoint in endpoints_on_offer()]
        self.fields["llm_endpoint"].choices = endpoints  # type: ignore[attr-defined]

    def config(self) -> ScoringConfig:
        data = self.cleaned_data
        settings = {"profile": data["profile"], "similarity": data["similarity"]}
        settings["meaning"] = data["meaning"] or None
        if data["profile"] == "answer_correctness":
            settings |= {name: data[name] for name in STATEMENTS if data[name] != ""}
        config = changed_config(self._config, **settings)
        # None clears one of these.
        marks = {name: data[name] for name in ("threshold", "min_recall", "tolerance")}
        return ScoringConfig.from_json(config.to_json() | marks)
