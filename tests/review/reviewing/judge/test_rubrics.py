import pytest
from django.core.management import CommandError

from review.reviewing.judge.models import Prompt
from tests.making import command, decide, verdict
from tests.review.reviewing.judge.making import block, flagged_run, judge, ruling

pytestmark = pytest.mark.django_db


def test_a_datasets_rubric_goes_into_no_other_datasets_prompts(llm, tmp_path):
    llm.answer = ruling()
    rag, finance = flagged_run(1, dataset="rag"), flagged_run(2, dataset="finance")
    (file := tmp_path / "rubric.txt").write_text("Cite the passages.")
    assert command("rubric", "--dataset", "rag", "--set", file)["prompt"] == 2
    assert (judge(rag)["prompt"], judge(finance)["prompt"]) == (2, 1)
    assert ["Cite the passages." in one.prompt for one in llm.requests] == [True, False, False]
    with pytest.raises(CommandError, match="another dataset's"):
        judge(finance, "--prompt", 2)
    file.write_text("Be strict.")
    command("rubric", "--set", file)
    assert [command("rubric", "--dataset", name)["prompt"] for name in ("rag", "finance")] == [2, 3]
    assert command("rubric", "--dataset", "rag", "--default")["rubric"] == "Be strict."


@pytest.fixture
def taught(llm, reviewer, curator, signed_in):
    llm.answer = ruling()
    run, client = flagged_run(3), signed_in(curator)
    judge(run)
    for n in range(3):
        decide(reviewer, run, f"t{n}", "incorrect", note=f"Not her, {n}.")
    client.post(f"/datasets/{run.dataset_id}/rubric/examples/", {"result": verdict(run, "t0").pk})
    llm.requests.clear()
    return run


def test_a_rubric_with_examples_is_tried_on_other_cases(llm, taught):
    llm.answer = ruling("incorrect")
    outcome = command("try_judge", "--model", "wise", "--dataset", "quiz", "--against-prompt", 1)
    assert [side["agreement"] for side in outcome["judges"]] == [1, 0]
    assert sorted(block(request)[-1] for request in llm.requests) == ["1", "2"]
    assert block(llm.requests[0], "EXAMPLE 1 PEOPLE DECIDED") == "incorrect\nNot her, 0."
    assert block(llm.requests[0], "EXAMPLE 1 ANSWER") == "Somebody else, number 0"


def test_examples_can_be_taken_out_but_not_from_a_stale_page(taught, curator, signed_in):
    url, form = f"/datasets/{taught.dataset_id}/rubric/save/", {"rubric": "Be strict."}
    assert "saved while you wrote" in signed_in(curator).post(url, form | {"prompt": 1}).text
    signed_in(curator).post(url, form | {"prompt": 2})
    assert [one.examples.count() for one in Prompt.objects.order_by("number")] == [0, 1, 0]


@pytest.mark.django_db(transaction=True)
def test_examples_are_erased_with_their_run_and_a_rubric_with_its_dataset(taught):
    command("erase", "--run", taught.name, "--yes")
    assert command("rubric", "--dataset", "quiz")["examples"] == 0
    command("erase", "--dataset", "quiz", "--yes")
    assert [one.number for one in Prompt.objects.all()] == [1]
