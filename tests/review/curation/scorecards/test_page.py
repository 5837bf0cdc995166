import pytest

from review.ledger.scorecards.cards import card_of
from tests.making import make_dataset, row
from tests.review.ledger.marks.making import give_scorecard

TONE = {
    "name": "tone",
    "question": "Is it <b>kind</b>?",
    "kind": "one_of",
    "values": "warm; cold, rude",
}


@pytest.fixture
def address(db):
    return f"/datasets/{make_dataset([row('a', '')]).pk}/scorecard/"


def form(*aspects, action="save", seen=0, reasons=("wrong_key",)):
    fields = {f"form-{n}-{k}": v for n, each in enumerate(aspects) for k, v in each.items()}
    counts = {"form-TOTAL_FORMS": len(aspects), "form-INITIAL_FORMS": len(aspects)}
    return {**fields, **counts, "action": action, "seen": seen, "reasons": reasons}


def test_only_saving_stores_a_scorecard_and_only_a_curator_may(
    address, signed_in, curator, reviewer
):
    client, pk = signed_in(curator), int(address.split("/")[2])
    page = client.post(f"{address}edit/", form(TONE, action="add cause")).text
    assert ("passage ignored" in page, "Not saved yet" in page, card_of(pk).version) == (
        True,
        True,
        0,
    )
    assert signed_in(reviewer).post(f"{address}edit/", form(TONE)).status_code == 403
    client.post(f"{address}edit/", form(TONE))
    card = card_of(pk)
    assert (card.aspects[0].values, len(card.reasons)) == (("warm", "cold, rude"), 1)
    assert "Is it &lt;b&gt;kind" in signed_in(reviewer).get(address).text
    assert "warm; cold, rude" in client.get(address).text


def test_a_fault_is_named_and_what_was_typed_is_kept(address, signed_in, curator):
    page = signed_in(curator).post(f"{address}edit/", form({**TONE, "kind": "scale"})).text
    assert "values are numbers" in page
    assert "warm; cold, rude" in page


def test_a_scorecard_that_changed_meanwhile_is_not_overwritten(db, signed_in, curator):
    dataset = make_dataset([row("a", "")])
    give_scorecard(dataset)
    page = signed_in(curator).post(f"/datasets/{dataset.pk}/scorecard/edit/", form(TONE)).text
    assert ("since you opened it" in page, card_of(dataset.pk).version) == (True, 1)
