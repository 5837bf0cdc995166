import json
from typing import Any

from django import forms

from capbench_site.web.choices import OneRow
from datasets.sampling.plans import Sampling
from datasets.tasks.models import Dataset
from evaluation.asking.candidates import Candidate
from evaluation.asking.preflight import MOST_SAMPLES, Preflight, preflights
from evaluation.llm.endpoints import endpoints_on_offer
from evaluation.llm.runner import CONCURRENCY, MOST_CONCURRENT
from evaluation.scoring import PROFILES

STRATEGIES = [
    ("auto", "Auto: stratified for several sources"),
    ("stratified", "Stratified: by source, then category"),
    ("random", "Random"),
]


def _text_area(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "dir": "auto"})


class AskForm(forms.Form):
    name = forms.CharField(label="Name of the run", max_length=150)
    dataset = OneRow(lambda: Dataset.published.order_by("name"), empty_label=None)
    size = forms.IntegerField(
        label="Sample size", required=False, min_value=1, help_text="Empty: every task."
    )
    seed = forms.IntegerField(initial=0, help_text="The same seed draws the same tasks.")
    strategy = forms.ChoiceField(choices=STRATEGIES)
    samples = forms.IntegerField(
        label="Answers to each task",
        required=False,
        initial=1,
        min_value=1,
        max_value=MOST_SAMPLES,
        help_text="Several make a group of runs, with pass@k. Raise the temperature too.",
    )
    profile = forms.ChoiceField(
        label="Scoring profile",
        choices=[
            (name, "Automatic (by task)" if name == "source_preserved" else name)
            for name in PROFILES
        ],
        initial="source_preserved",
    )
    endpoint = forms.ChoiceField(
        choices=lambda: [(endpoint.name, endpoint.name) for endpoint in endpoints_on_offer()]
    )
    model = forms.CharField(max_length=150, help_text="Its name at that endpoint.")
    system = forms.CharField(label="System prompt", required=False, widget=_text_area(2))
    template = forms.CharField(
        required=False,
        widget=_text_area(3),
        help_text="With {question}, and {choices} or {context} if you like. "
        "Empty: the context, the question and its options.",
    )
    temperature = forms.FloatField(required=False, initial=0, min_value=0)
    max_tokens = forms.IntegerField(
        label="Most tokens in a reply",
        required=False,
        min_value=1,
        help_text="An answer that is cut off is not scored.",
    )
    parameters = forms.CharField(
        label="Other parameters",
        required=False,
        help_text='As JSON, such as {"top_p": 0.9}.',
    )
    concurrency = forms.IntegerField(
        label="Calls at a time", initial=CONCURRENCY, min_value=1, max_value=MOST_CONCURRENT
    )
    save_as = forms.CharField(
        label="Save the candidate as",
        required=False,
        max_length=150,
        help_text="To start from it next time.",
    )

    fingerprint = forms.CharField(required=False)  # of what the pre-flight page showed

    def pressed(self, button: str) -> bool:
        return button in self.data

    def clean_parameters(self) -> dict[str, Any]:
        try:
            parameters = json.loads(self.cleaned_data["parameters"] or "{}")
        except (ValueError, RecursionError):
            parameters = None
        if not isinstance(parameters, dict):
            raise forms.ValidationError("Give a JSON object, in curly brackets.")
        return parameters

    def candidate(self) -> Candidate:
        data = self.cleaned_data
        own = {name: data[name] for name in ("temperature", "max_tokens")}
        words = {name: data[name] for name in ("model", "endpoint", "system", "template")}
        return Candidate(**words, parameters=own | data["parameters"])

    def preflights(self) -> list[Preflight]:
        data = self.cleaned_data
        return preflights(
            dataset=data["dataset"],
            name=data["name"],
            candidate=self.candidate(),
            sampling=Sampling(data["size"], data["seed"], data["strategy"]),
            samples=data["samples"] or 1,
        )


def initial_from(candidate: Candidate) -> dict[str, Any]:
    others = dict(candidate.parameters)
    own = {name: others.pop(name, None) for name in ("temperature", "max_tokens")}
    return {**candidate.as_json(), **own, "parameters": json.dumps(others) if others else ""}
