"""An errand from the plain values that a form gives and a job carries."""

from collections.abc import Mapping
from typing import Any

from capbench_site.files import store
from review.curation.drafting.documents import parts_of
from review.curation.drafting.facts import FactDrafts
from review.curation.drafting.triplets import Triplets
from review.curation.errands.running import Errand
from review.curation.errands.task_review import TaskReview


def errand_of(name: str, options: Mapping[str, Any]) -> Errand:
    if name == TaskReview.name:
        return TaskReview(options["criteria"])
    if name == FactDrafts.name:
        return FactDrafts(options["words"])
    file = store.find(options["file"])
    with store.on_disk(file) as path:
        return Triplets(parts_of(path, file.name), options["per_part"], options["words"])
