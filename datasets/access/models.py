from django.conf import settings
from django.db import models
from django.db.models import Q

from capbench_site.accounts.models import Group, Role
from datasets.tasks.models import Dataset


class Restriction(models.Model):
    """A dataset with none is open to everyone, in their role on the server."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, primary_key=True, related_name="+")


class Grant(models.Model):
    """A role in a restricted dataset. Someone with several has the highest."""

    ROLES = [(role, label) for role, label in Role.choices if role != Role.GUEST]

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="grants")
    person = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"
    )
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="+")
    role = models.CharField(max_length=16, choices=ROLES)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "person"], name="one_grant_a_person"),
            models.UniqueConstraint(fields=["dataset", "group"], name="one_grant_a_group"),
            models.CheckConstraint(
                name="to_a_person_or_a_group", condition=Q(person=None) ^ Q(group=None)
            ),
        ]
