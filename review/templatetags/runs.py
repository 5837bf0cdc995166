from django import template

from review.reporting.runs.wording import profile_name

register = template.Library()
register.filter(profile_name)
