from typing import Any

from django import forms

from capbench_site.core.errors import UserError
from capbench_site.core.names import LONGEST_NAME, clean_name
from datasets.tasks.models import Dataset
from evaluation.llm.forms import AskingForm
from evaluation.llm.prompts import LONGEST_RUBRIC
from review.curation.drafting import facts, triplets
from review.curation.drafting.checking import MOST_WORDS
from review.curation.drafting.documents import LARGEST_FILE


class StartForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME)

    def clean_name(self) -> str:
        try:
            name = clean_name(self.cleaned_data["name"], "dataset")
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        if Dataset.published.filter(name=name).exists():
            raise forms.ValidationError(
                "That dataset exists. Its Write with AI tab takes documents."
            )
        return name


class ErrandForm(AskingForm):
    TITLE = ""
    LIMIT = "Limit on tasks"
    OPTIONS: tuple[str, ...] = ()

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["limit"].label = self.LIMIT

    def options(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.OPTIONS}


class TripletsForm(ErrandForm):
    TITLE = "Drafting tasks for"
    LIMIT = "Limit on parts of the document"
    OPTIONS = ("file", "per_part", "words")
    prefix = "triplets"
    field_order = ["document"]

    document = forms.FileField(required=False, help_text="Text, Markdown or PDF.")
    # The document, once it is stored.
    file = forms.IntegerField(required=False, max_value=2**53, widget=forms.HiddenInput)
    per_part = forms.IntegerField(
        label="Tasks from each part",
        initial=triplets.PER_PART,
        min_value=1,
        max_value=triplets.MOST_PER_PART,
        help_text="A part is about 500 words.",
    )
    words = forms.IntegerField(
        label="Word limit for an answer", initial=triplets.WORDS, min_value=1, max_value=MOST_WORDS
    )

    def clean(self) -> None:
        document = self.cleaned_data.get("document")
        if document and document.size > LARGEST_FILE:
            self.add_error("document", f"It is larger than {LARGEST_FILE >> 20} MB. Split it.")
        elif not (document or self.cleaned_data.get("file") or self.has_error("document")):
            self.add_error("document", "Choose a document.")
        super().clean()


class FactsForm(ErrandForm):
    TITLE = "Drafting facts for"
    OPTIONS = ("words",)
    prefix = "facts"

    words = forms.IntegerField(
        label="Word limit for a fact", initial=facts.WORDS, min_value=1, max_value=MOST_WORDS
    )


class ReviewForm(ErrandForm):
    TITLE = "Reviewing the tasks of"
    OPTIONS = ("criteria",)
    prefix = "review"
    field_order = ["criteria"]

    criteria = forms.CharField(max_length=LONGEST_RUBRIC, widget=forms.Textarea({"rows": 9}))


FORMS: dict[str, type[ErrandForm]] = {
    "triplets": TripletsForm,
    "facts": FactsForm,
    "review": ReviewForm,
}
