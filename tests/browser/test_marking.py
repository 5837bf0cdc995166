"""A scorecard on the review screen."""

import re

from playwright.sync_api import expect

from review.ledger.decisions.models import Decision
from tests.browser.driving import assert_accessible
from tests.browser.reviewing import saved, shown
from tests.browser.test_long_answers import SPILLING
from tests.making import make_run, row
from tests.review.ledger.marks.making import ASPECTS, give_scorecard, marks_on

ANSWER = "😀 It was **Miss Bronte** of $x^2$ York.\r\n\r\n- She was born in *1900*. Or so."
REASONS = {"name": "reasons", "question": "Any reason?", "kind": "any_of", "values": ["refusal"]}


def marks(run, task_id):
    found = {aspect: value for (_, aspect), value in marks_on(run, task_id).items()}
    spans = [(one["label"], ANSWER[one["start"] : one["end"]]) for one in found.get("faults", ())]
    return found | ({"faults": spans} if spans else {})


def test_every_kind_of_aspect_is_marked_by_keyboard_offline_and_by_touch(page_of, reviewer):
    run = make_run([row(f"t{i}", ANSWER) for i in range(4)], similarity="lexical")
    give_scorecard(run.dataset, [{**ASPECTS[0], "required": True}, *ASPECTS[1:], REASONS])
    page = page_of(reviewer, has_touch=True)
    page.goto("/review/")

    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    assert shown(page) == "t0"
    page.route(re.compile("/review/decide/"), lambda route: route.abort())
    keys("3", "2", "1", "2", "Enter", "Enter")
    page.keyboard.type("so curt\n")
    keys(".", *["Shift+ArrowDown"] * 3, "Shift+ArrowLeft", "Shift+ArrowLeft", "1")
    keys("v", "v", ".", "2", "Enter", "1")
    assert_accessible(page)
    keys("x")
    expect(page.get_by_role("group", name="Why?")).to_be_visible()
    keys("2")
    assert shown(page) == "t1"
    keys("c")
    expect(page.get_by_role("status")).to_contain_text("needs an answer")
    keys("4")
    assert shown(page) == "t2"

    give_scorecard(run.dataset, [*ASPECTS[:1], {**ASPECTS[1], "required": True}, *ASPECTS[2:]])
    page.unroute_all(behavior="wait")
    page.reload()
    saved(page)
    first = {
        **{"faithfulness": 3, "polite": False, "cause": "reasoning", "remark": "so curt"},
        "topics": ["books", "people"],
        "faults": [("false", "Miss Bronte** of $x^2$"), ("vague", "She was born in *1900*.")],
    }
    assert (marks(run, "t0"), marks(run, "t1")) == (first, {"faithfulness": 4})
    assert Decision.objects.earliest("pk").reasons == ["refusal"]

    keys("z")
    expect(page.locator("#stage .case")).to_have_attribute("data-task-id", "t1")
    assert marks(run, "t1") == {}
    keys("h")
    page.get_by_role("button", name="Decide again").press("Enter")
    expect(page.get_by_role("button", name="vague: “She was born in 1900.”")).to_be_visible()
    keys("1", "x")
    saved(page)
    assert marks(run, "t0") == first | {"faithfulness": 1}

    page.set_viewport_size({"width": 320, "height": 700})
    for name in ("2", "Yes", "None", "Next question", "Select", "vague"):
        page.get_by_role("button", name=name, exact=True).tap()
        assert page.evaluate(SPILLING) == []
    page.get_by_role("button", name="Correct", exact=True).tap()
    saved(page)
    sentence = [("vague", "😀 It was **Miss Bronte** of $x^2$ York.")]
    assert marks(run, "t1") == {"faithfulness": 2, "polite": True, "topics": [], "faults": sentence}
