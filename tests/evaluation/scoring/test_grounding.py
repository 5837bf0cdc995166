"""Passages and open tasks, by words alone."""

import pytest

from evaluation.scoring import DOUBTFUL, NO_REFERENCE, ScoringError, score
from evaluation.scoring.meaning.sentences import spans_of

from .answers import judged

PASSAGES = (
    "Our shop opened in 1998. It sells maps and guide books.",
    "Returns\n\nUnopened items can be returned within 30 days. Exchanges take 14 days. "
    "Gift cards are not refundable.",
)
RETURNS = "Unopened items can be returned within 30 days."


def states(answer, **task):
    found = judged(answer, contexts=PASSAGES, **task)
    return [sentence["state"] for sentence in found.explanation["grounding"]]


def test_each_sentence_points_to_its_place_in_the_response_and_in_its_passage():
    response = "<think>Hm.</think>\nHello!\n- **Unopened items** can be returned within 30 days."
    found = judged(response, contexts=PASSAGES)
    greeting, claim = found.explanation["grounding"]
    assert (greeting["state"], greeting["passage"]) == ("no_claim", None)
    assert response[claim["start"] : claim["end"]].startswith("**Unopened items** can")
    assert PASSAGES[claim["passage"]][claim["passage_start"] : claim["passage_end"]] == RETURNS
    assert (found.metrics["groundedness"], found.flags) == (1, ())


@pytest.mark.parametrize(
    ("answer", "state"),
    [
        ("According to the passage, the shop sells maps.", "supported"),
        ("1998", "supported"),
        ("Unopened items can be returned within thirty days.", "supported"),
        (RETURNS.replace("30", "60"), "contradicted"),
        (RETURNS.replace("30", "14"), "contradicted"),
        (RETURNS.replace("can", "cannot"), "contradicted"),
        ("Gift cards are refundable.", "contradicted"),
        ("We deliver by bicycle every morning.", "unsupported"),
        ("Our shop opened in 1998 in Lisbon.", "unsupported"),
        ("I could not find that, but we deliver by bicycle.", "unsupported"),
        ("I could not find that in the documents.", "no_claim"),
        ("Let me know if you need anything else.", "no_claim"),
        ("Would you like a refund?", "no_claim"),
    ],
)
def test_a_sentence_is_held_against_the_passages(answer, state):
    assert states(answer) == [state]
    flagged = "unsupported_claim" in judged(answer, contexts=PASSAGES).flags
    assert flagged == (state in ("unsupported", "contradicted"))


def test_a_name_from_the_conversation_is_no_invention():
    chat = ({"role": "user", "content": "I am in Lisbon."}, {"role": "user", "content": "When?"})
    assert states("Our shop opened in 1998 in Lisbon.", messages=chat) == ["supported"]


def test_an_open_task_has_no_verdict_and_the_least_grounded_come_first():
    answers = (RETURNS, f"{RETURNS} We deliver by bicycle.", "We deliver by bicycle.", "")
    scores = [judged(answer, contexts=PASSAGES) for answer in answers]
    assert {(s.profile, s.score, s.passed) for s in scores} == {(NO_REFERENCE, None, None)}
    priorities = [found.priority for found in scores]
    assert priorities == sorted(set(priorities))
    assert priorities[0] < DOUBTFUL
    assert scores[1].priority == pytest.approx(1 - scores[1].p_correct)


def test_with_no_passages_nothing_is_made_up():
    found = judged("We deliver by bicycle.", contexts=(" ",))
    assert (found.p_correct, found.flags) == (None, ("doubtful_verdict",))
    assert "groundedness" not in found.metrics
    assert judged(None, contexts=PASSAGES).profile != NO_REFERENCE


def test_passages_move_the_chance_of_an_answer_that_has_a_reference():
    chances = [
        judged(f"{RETURNS} Ask us.", "You have 30 days to return it", contexts=given).p_correct
        for given in (PASSAGES[:1], (), PASSAGES)
    ]
    assert chances == sorted(set(chances))


def test_a_notebook_scores_logs_on_request():
    chat = [
        {"role": "user", "content": [{"type": "text", "text": "Can I return it?"}]},
        {"role": "assistant", "content": RETURNS},
    ]
    rows = [{"messages": chat, "retrieved_contexts": list(PASSAGES)}]
    (found,) = score(rows, logs=True, similarity="lexical")
    assert (found["passed"], found["metrics"]["groundedness"]) == (None, 1)
    with pytest.raises(ScoringError, match="logs=True"):
        score(rows, similarity="lexical")


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee of the U.S. Navy paid $3.50, e.g. in cash.", "She left [1].", "it rained!"],
        ["北京很大。", "上海也很大。"],
        ["Run it:\n", "```sh\nls. Then `x`\n```", "\nDone."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    text = " ".join(sentences).replace("\n ", "\n")
    assert [text[start:end] for start, end in spans_of(text)] == list(map(str.strip, sentences))
