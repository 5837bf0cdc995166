from tests.making import make_run, row
from tests.review.ledger.marks.making import ASPECTS, mark


def test_a_program_sets_a_scorecard_and_marks_a_result(api, reviewer):
    run = make_run([row("a", "Jane Austen")], similarity="lexical")
    address = f"datasets/{run.dataset_id}/scorecard/"
    assert api.post(address, aspects=ASPECTS) == {"version": 1, "aspects": ASPECTS}
    assert [each["name"] for each in api.get(address, version=0)["aspects"]] == ["reasons"]
    mark(reviewer, run, "a", polite=True)
    marks = f"results/{run.results.get().pk}/marks/"
    made = api.post(marks, marks={"faithfulness": 3})["marks"]
    assert [(each["aspect"], each["value"]) for each in made] == [
        ("polite", True),
        ("faithfulness", 3),
    ]
    assert api.send("post", marks, {"marks": {"faithfulness": 9}}).status_code == 422
    assert len(api.post(marks, marks={"faithfulness": None})["marks"]) == 1
