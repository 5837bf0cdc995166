from django import forms

from capbench_site.core.errors import UserError
from datasets.tasks.state import CONFIDENCES, QualityFlag
from datasets.versions.flagging import Mark

_GRADED = QualityFlag.SOURCE_ANSWER_CONFIDENCE


def _name(flag: str) -> str:
    return flag.replace("_", " ").capitalize()


class FlagForm(forms.Form):
    flag = forms.ChoiceField(
        label="Task note",
        choices={
            "Set": {
                **{flag.value: _name(flag) for flag in QualityFlag if flag != _GRADED},
                **{f"{_GRADED}={level}": f"{_name(_GRADED)}: {level}" for level in CONFIDENCES},
            },
            "Take off": {f"-{flag}": f"Take off: {_name(flag).lower()}" for flag in QualityFlag},
        },
    )
    reason = forms.CharField(max_length=2000)

    def mark(self) -> Mark:
        if not self.is_valid():
            raise UserError("Choose a task note, and give a reason of up to 2,000 characters.")
        flag, _, level = self.cleaned_data["flag"].partition("=")
        reason = self.cleaned_data["reason"]
        return Mark(flag.lstrip("-"), reason, level or True, clear=flag.startswith("-"))


class ConfirmForm(forms.Form):
    """Publishing or discarding the draft, as it was shown."""

    stamp = forms.CharField(required=False)
    note = forms.CharField(required=False, max_length=2000)
