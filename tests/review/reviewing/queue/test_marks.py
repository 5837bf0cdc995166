import json

import pytest

from review.ledger.scorecards.aspects import Aspect
from review.ledger.scorecards.cards import Card
from review.reviewing.cases.scorecards import choices_of
from tests.making import person
from tests.review.api.calling import Api
from tests.review.ledger.marks.making import give_scorecard
from tests.review.reviewing.queue.making import ask_for, result, ruling, send, wrong_run


@pytest.mark.parametrize(
    ("values", "keys"),
    [
        ((0, 1, 2), "012"),
        (range(1, 11), "1234567890"),
        (range(11), "0123456789"),
        ((-1, 0.5), "12"),
    ],
)
def test_a_scale_is_answered_by_its_own_digits_where_it_can_be(values, keys):
    choices = choices_of(Aspect("a", "?", "scale", tuple(values)), Card())
    assert "".join(choice.key for choice in choices) == keys


def test_marks_are_hidden_from_the_next_reviewer_and_shown_to_the_resolver(
    reviewer, curator, signed_in
):
    run, second = wrong_run(1), person("reviewer", "second")
    case, client = result(run, "t0"), signed_in(second)
    assert "data-aspect" not in send(client, "load", want=1).text
    give_scorecard(run.dataset)
    ask_for(run, 2)
    marks = json.dumps({"remark": "a hunch", "faults": [{"start": 0, "end": 4, "label": "false"}]})
    assert send(signed_in(reviewer), "decide", **ruling(case.pk, marks="[1]")).status_code == 400
    send(signed_in(reviewer), "decide", **ruling(case.pk, marks=marks))

    def seen():
        pages = [send(client, "load", want=1), client.get(case.get_absolute_url())]
        return [
            "a hunch" in one.text
            for one in (*pages, Api(second).send("get", f"results/{case.pk}/"))
        ]

    assert seen() == [False, False, False]
    send(client, "decide", **ruling(case.pk, "incorrect", marks="{}"))
    assert seen() == [False, True, True]
    assert "false: “Miss”" in send(signed_in(curator), "load", "queue=escalated", want=1).text
