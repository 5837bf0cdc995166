from typing import Any

from django.dispatch import receiver

from capbench_site.running.housekeeping import chores_due, command_begun
from review.reporting.reports.scratch import sweep


@receiver([chores_due, command_begun])
def remove_what_a_killed_report_left(**_: Any) -> None:
    sweep()
