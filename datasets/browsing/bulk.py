from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from capbench_site.core.progress import SILENT, Progress
from datasets.browsing.indexing import index_of
from datasets.browsing.search import Query, matching, tasks_at
from datasets.tasks.models import Dataset
from datasets.versions.flagging import Mark, flag_tasks


def flag_matching(
    *, dataset: Dataset, query: Query, mark: Mark, by: User | None, progress: Progress = SILENT
) -> int:
    """Draft the mark for every task that the query finds, and return how many it changes."""
    positions = matching(dataset, index_of(dataset, progress), query)
    progress.stage("Flagging", len(positions))
    tasks = (task for some in batches(positions) for task in tasks_at(dataset, some))
    return flag_tasks(dataset=dataset, tasks=tasks, mark=mark, by=by, progress=progress)
