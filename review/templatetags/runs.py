from django import template

from review.reporting.runs.wording import profile_name
from review.reviewing.checking.status import scorer_status

register = template.Library()
register.filter(profile_name)
register.filter(scorer_status)
