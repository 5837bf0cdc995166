from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from capbench_site.core.progress import SILENT, Progress
from datasets.search.finding import Query, matching, tasks_with
from datasets.search.indexing import index_of
from datasets.tasks.models import Dataset
from datasets.versions.flagging import Mark, flag_tasks


def flag_matching(
    *, dataset: Dataset, query: Query, mark: Mark, by: User | None, progress: Progress = SILENT
) -> int:
    """Draft the mark for every task that the query finds, and return how many it changes."""
    index_of(dataset, progress)
    found = matching(dataset, query)
    progress.stage("Noting", len(found))
    tasks = (task for some in batches(found) for task in tasks_with(some))
    return flag_tasks(dataset=dataset, tasks=tasks, mark=mark, by=by, progress=progress)
