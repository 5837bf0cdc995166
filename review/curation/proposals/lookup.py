from collections.abc import Collection

from capbench_site.core.errors import UserError
from datasets.tasks.models import Dataset
from review.curation.proposals.models import Proposal


def find_proposals(dataset: Dataset, pks: Collection[int]) -> list[Proposal]:
    """Open proposals by id: all of them, or a refusal."""
    usable = [pk for pk in pks if 0 < pk < 2**63]
    found = Proposal.objects.filter(dataset=dataset).select_related("change").in_bulk(usable)
    for pk in pks:
        if pk not in found:
            raise UserError(f"{dataset.name} has no proposal {pk}.")
        if found[pk].state != "open":
            raise UserError(f"Proposal {pk} is already {found[pk].state}.")
    return list(found.values())
