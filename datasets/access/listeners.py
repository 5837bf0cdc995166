from typing import Any

from django.db.models.signals import pre_save
from django.dispatch import receiver

from capbench_site.core.errors import UserError
from capbench_site.core.sight import current_sight
from datasets.access.scoping import scope_every_manager
from datasets.tasks.models import Dataset

scope_every_manager()


@receiver(pre_save, sender=Dataset)
def refuse_a_new_dataset_out_of_sight(*, instance: Dataset, **_: Any) -> None:
    if instance.pk is None and current_sight().only is not None:
        raise UserError("Making a new dataset needs the curator role on the whole server.")


@receiver(pre_save, sender=Dataset)
@receiver(pre_save, sender="evaluation.Run")
def refuse_a_name_taken_out_of_sight(*, sender: Any, instance: Any, **_: Any) -> None:
    """Names are unique on the server. The refusal says no more than it must."""
    if instance.pk is None and not current_sight().is_whole:
        taken = sender._base_manager.filter(name=instance.name).exists()
        if taken and not sender.objects.filter(name=instance.name).exists():
            raise UserError(f"The name {instance.name!r} cannot be used. Choose another.")
