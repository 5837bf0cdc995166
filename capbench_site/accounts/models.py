from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models

from capbench_site.core.sight import current_sight


class Role(models.TextChoices):
    """Each role may do all that those above it in this list may.

    A guest stands apart: they decide the cases that they are given, and see nothing else.
    """

    GUEST = "guest"
    VIEWER = "viewer"
    REVIEWER = "reviewer"
    CURATOR = "curator"
    ADMINISTRATOR = "administrator"


_RANKS = Role.values  # Django would list them anew on each use


def rank(role: str) -> int:
    return _RANKS.index(role)


class People(UserManager["User"]):
    def create_superuser(self, *args: Any, **fields: Any) -> "User":
        return super().create_superuser(*args, **{"role": Role.ADMINISTRATOR, **fields})


class User(AbstractUser):
    role = models.CharField(max_length=16, choices=Role.choices, default=Role.VIEWER)

    objects: ClassVar[People] = People()

    def has_role(self, role: str) -> bool:
        """During their own request or job, in the datasets that it can see."""
        sight = current_sight()
        own = sight.role if sight.person == self.pk else self.role
        return self.is_active and rank(own) >= rank(role)

    @property
    def is_guest(self) -> bool:
        return self.role == Role.GUEST

    @property
    def is_reviewer(self) -> bool:
        return self.has_role(Role.REVIEWER)

    @property
    def is_curator(self) -> bool:
        return self.has_role(Role.CURATOR)

    @property
    def is_administrator(self) -> bool:
        return self.has_role(Role.ADMINISTRATOR)


class Group(models.Model):
    """People who are given access to datasets together."""

    name = models.CharField(max_length=150, unique=True)
    # Where set, single sign-on keeps its members in step with the proxy's group of this name.
    proxy_name = models.CharField(max_length=300, default="", blank=True)
    members = models.ManyToManyField(User, related_name="member_of", blank=True)

    def __str__(self) -> str:
        return self.name


class SignInFailure(models.Model):
    name = models.CharField(max_length=64, db_index=True)  # a keyed hash of what was typed
    source = models.CharField(max_length=64, db_index=True)  # an address, or a known browser
    at = models.DateTimeField(auto_now_add=True, db_index=True)
