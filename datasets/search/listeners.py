from typing import Any

from django.dispatch import receiver

from datasets.search.models import IndexedVersion
from datasets.tasks.models import Version
from datasets.versions.signals import version_published


@receiver(version_published)
def count_again_without_erased_tasks(*, version: Version, **_: Any) -> None:
    if "erased" in version.origin:
        IndexedVersion.objects.filter(dataset=version.dataset_id).delete()
