"""A dataset for a team that has documents and no tasks yet."""

from capbench_site.accounts.models import User
from capbench_site.core.names import clean_name
from datasets.tasks.models import Dataset
from datasets.versions.publishing import sole_writer, write_version


def start_dataset(*, name: str, by: User | None) -> Dataset:
    """The dataset of that name. A new one gets an empty version, as drafts need a curator."""
    dataset, _ = Dataset.objects.get_or_create(name=clean_name(name, "dataset"))
    with sole_writer(dataset):
        if not dataset.version:
            write_version(dataset=dataset, note="Started empty, for drafted tasks", by=by)
    return dataset
