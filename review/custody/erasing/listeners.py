from typing import Any

from django.dispatch import receiver

from capbench_site.running.housekeeping import chores_due


@receiver(chores_due)
def follow_erasures_made_elsewhere(**_: Any) -> None:
    from review.custody.erasing.caches import catch_up

    catch_up()
