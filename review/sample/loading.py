"""The synthetic sample that `demo` shows."""

from functools import partial
from pathlib import Path

from capbench_site.core.progress import Progress
from datasets.reading import InputRow, Purpose, Reading, ReadOptions, read_rows
from datasets.tasks.models import Dataset
from datasets.versions.importing import import_tasks
from evaluation.importing.runs import import_run
from evaluation.runs.models import Run
from evaluation.scores.scorers import new_config

FOLDER = Path(__file__).parent
NAME = "sample"
SYSTEMS = ("terse", "reasoning", "chatty")
DESCRIPTION = "Synthetic: a model wrote these questions and answers, with a few keys made faulty."
GUIDELINES = (
    "Correct means that the answer commits to an accepted answer, in any wording.\n"
    "A hedge between two answers, or a wrong unit, is incorrect.\n"
    "If the answer is right and the key is wrong, choose Bad task."
)
ASSISTANT, LOG_NAME = "sample-assistant", "sample-help-desk"
LOG_DESCRIPTION = "Synthetic: a help desk assistant's chats, with no accepted answers yet."
LOG_GUIDELINES = (
    "Correct means that the reply answers the customer, and that the passages support it."
)


def load_sample(progress: Progress) -> None:
    """Loading it again adds nothing."""
    _load_quiz(progress)
    if not Run.ready.filter(name=ASSISTANT).exists():
        _load_log(progress)


def _load_log(progress: Progress) -> None:
    logs = ReadOptions(logs=True)
    import_run(
        read=lambda purpose: read_rows(FOLDER / "assistant.jsonl", purpose=purpose, options=logs),
        name=ASSISTANT,
        dataset_name=LOG_NAME,
        config=new_config(),
        options=logs,
        model="help desk (synthetic)",
        by=None,
        progress=progress,
    )
    texts = {"description": LOG_DESCRIPTION, "guidelines": LOG_GUIDELINES}
    Dataset.objects.filter(name=LOG_NAME).update(**texts, shown_columns=["channel"])


def _load_quiz(progress: Progress) -> None:
    if not Dataset.published.filter(name=NAME).exists():
        import_tasks(readings=[_read("tasks", Purpose.TASKS)], name=NAME, by=None)
        Dataset.objects.filter(name=NAME).update(description=DESCRIPTION, guidelines=GUIDELINES)
    for system in SYSTEMS:
        if not Run.ready.filter(name=f"{NAME}-{system}").exists():
            import_run(
                read=partial(_read, system),
                name=f"{NAME}-{system}",
                dataset_name=NAME,
                config=new_config(),
                model=f"{system} (synthetic)",
                by=None,
                progress=progress,
            )


def _read(name: str, purpose: Purpose) -> Reading[InputRow]:
    return read_rows(FOLDER / f"{name}.jsonl", purpose=purpose)
