from django import forms
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.db.models.functions import Lower

from capbench_site.accounts.models import Role, User
from capbench_site.core.names import LONGEST_NAME

RULES = "At least 10 characters, and not a common password."


class InviteForm(forms.Form):
    name = forms.CharField(
        max_length=LONGEST_NAME, help_text="They sign in with it, and it stands by their decisions."
    )
    role = forms.ChoiceField(choices=Role.choices, initial=Role.REVIEWER)


class JoinForm(SetPasswordForm):
    new_password1 = forms.CharField(
        label="New password",
        strip=False,
        help_text=RULES,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    new_password2 = forms.CharField(
        label="The same again",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class ChangePasswordForm(JoinForm, PasswordChangeForm):
    pass


class PersonChangeForm(forms.Form):
    action = forms.CharField(required=False)
    role = forms.CharField(required=False)  # `set_role` says what is wrong with it


class GroupForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME)
    members = forms.ModelMultipleChoiceField(
        User.objects.filter(is_active=True).order_by(Lower("username")),
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "ticks"}),
    )
    proxy_name = forms.CharField(
        label="Its name at your sign-on provider",
        required=False,
        max_length=LONGEST_NAME,
        help_text="Optional. People then join and leave the group as the provider says.",
    )
