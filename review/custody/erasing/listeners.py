from typing import Any

from django.dispatch import receiver

from capbench_site.running.housekeeping import chores_due
from review.custody.erasing.caches import catch_up


@receiver(chores_due)
def follow_erasures_made_elsewhere(**_: Any) -> None:
    catch_up()
