from django import forms

from review.reviewing.matchups.drawing import LARGEST
from review.reviewing.matchups.preferring import CHOICES


def _key() -> forms.IntegerField:
    return forms.IntegerField(min_value=1, max_value=2**63 - 1)


class DrawForm(forms.Form):
    other = _key()
    size = forms.IntegerField(label="Tasks to draw", min_value=1, max_value=LARGEST)


class PreferForm(forms.Form):
    pair = _key()
    choice = forms.ChoiceField(choices={name: name for name in CHOICES})
    token = forms.UUIDField(required=False)


class UndoForm(forms.Form):
    preference = _key()
