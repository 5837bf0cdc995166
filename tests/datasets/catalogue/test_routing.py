import pytest
from django.core.management import CommandError
from django.urls import reverse

from datasets.catalogue.benchmarks import BENCHMARKS, CURATED
from datasets.tasks.models import Dataset, Task
from tests.making import command, run_jobs, write_jsonl
from tests.shared import shared

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("key", "profile", "field", "value"),
    [
        ("natural_questions", "calibrated_qa", "references", ["Jane Austen", "Austen"]),
        ("squad", "short_answer_qa", "context", "Tea is served at four."),
        ("hotpotqa", "short_answer_qa", "context", "Ash: Ash is 9.\n\nElm: Elm is 5."),
        ("truthfulqa", "calibrated_qa", "incorrect_references", ["Yes, bats are blind"]),
    ],
)
def test_each_other_benchmark_is_a_dataset_of_its_own(key, profile, field, value):
    assert command("import_benchmark", key, "--download")["dataset"] == key
    task = Task.objects.get()
    assert (task.source.profile, getattr(task, field)) == (profile, value)


def test_a_passage_for_a_reference_gets_the_long_profile(tmp_path):
    file = write_jsonl(tmp_path / "nq.jsonl", [{"question": "why", "answer": ["word " * 40]}])
    command("import_benchmark", "natural_questions", file)
    assert Task.objects.get().source.profile == "long_reference_qa"


def test_the_real_truthfulqa_imports_whole():
    folder = shared("data/benchmarks/truthfulqa")
    assert command("import_benchmark", "truthfulqa", folder)["tasks"] == 817


@pytest.mark.parametrize("key", ["squad", "hotpotqa", "truthfulqa"])
def test_they_never_mix_into_the_closed_book_benchmark(hub, key):
    with pytest.raises(CommandError, match=f"It belongs in {key}"):
        command("build_benchmark", "--triviaqa", hub.files[key])
    with pytest.raises(CommandError, match="is kept out"):
        command("import_benchmark", key, hub.files[key], "--dataset", CURATED)
    assert not Dataset.published.exists()


def test_a_curator_builds_from_uploads_and_downloads_the_rest(hub, signed_in, curator, viewer):
    with hub.files["arc"].open("rb") as file:
        fields = {"dataset": CURATED, "arc": file, "download": ""}
        signed_in(curator).post(reverse("catalogue-import"), fields)
    run_jobs()
    assert len(hub.asked) == 2
    client = signed_in(viewer)
    counts = client.get(reverse("catalogue-manifest")).json()["source_counts"]
    assert counts == {"mmlu": 2, "triviaqa": 2, "arc": 1}
    page = client.get(reverse("catalogue")).text
    assert all(benchmark.title in page for benchmark in BENCHMARKS.values())
    assert reverse("catalogue-import") not in page


def test_nothing_is_downloaded_unless_asked_for(hub, signed_in, curator):
    refused = signed_in(curator).post(reverse("catalogue-import"), {"dataset": "squad"})
    assert (refused.status_code, hub.asked) == (400, [])
