"""Matchups on other pages."""

from collections.abc import Mapping
from typing import Any

from django import template

from evaluation.runs.models import Run
from review.reviewing.matchups import wording
from review.reviewing.matchups.selectors import current_matchups
from review.reviewing.matchups.serving import waiting

register = template.Library()
register.simple_tag(wording.finding, name="preference_finding")
register.filter("leans", wording.leans)


@register.simple_tag
def matchup_of(one: Run, other: Run) -> Mapping[str, Any] | None:
    """The two runs' newest, and how many of its pairs wait."""
    matchup = current_matchups().filter(first__in=(one, other), second__in=(one, other)).first()
    return {"pk": matchup.pk, "left": len(waiting(matchup))} if matchup else None


@register.simple_tag
def waiting_matchups() -> list[Mapping[str, Any]]:
    found = ({"matchup": one, "left": len(waiting(one))} for one in current_matchups()[:10])
    return [one for one in found if one["left"]]
