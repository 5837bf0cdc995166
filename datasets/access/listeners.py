from typing import Any

from django.db.models.signals import pre_save
from django.dispatch import receiver

from capbench_site.core.errors import UserError
from capbench_site.core.sight import current_sight
from datasets.access.scoping import refuse_a_hidden_name, scope_every_manager
from datasets.tasks.models import Dataset

scope_every_manager()


@receiver(pre_save, sender=Dataset)
def refuse_a_new_dataset_out_of_sight(*, instance: Dataset, **_: Any) -> None:
    if instance.pk is None and current_sight().only is not None:
        raise UserError("Making a new dataset needs the curator role on the whole server.")


@receiver(pre_save, sender=Dataset)
@receiver(pre_save, sender="evaluation.Run")
def check_a_new_name(*, sender: Any, instance: Any, **_: Any) -> None:
    if instance.pk is None:
        refuse_a_hidden_name(sender, instance.name)
