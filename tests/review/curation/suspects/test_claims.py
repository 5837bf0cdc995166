import pytest

from review.curation.suspects.claims import same_claims

QUESTION = "What is the capital of Turkey, and since when?"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Ankara", "The capital of Turkey is Ankara, a large city in central Anatolia.", True),
        ("**Ankara**[1].", "<think>Izmir?</think> ankara", True),
        ("Ankara", "The capital of Turkey is Izmir.", False),
        ("The capital of Turkey is Bursa.", "The capital of Turkey is Izmir.", False),
        ("13 October 1923", "13 October 1924", False),
        ("1,923", "It has been the capital since 1923.", True),
        ("Ankara", "It is Izmir. Ankara is smaller.", False),
        ("Turkey", "turkey.", True),
    ],
)
def test_answers_are_grouped_by_what_they_add_to_the_question(one, other, same):
    assert (len(same_claims([one, other], QUESTION)) == 1) is same
