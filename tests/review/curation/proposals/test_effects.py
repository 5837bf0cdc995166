import pytest

from evaluation.runs.models import Run
from evaluation.scores.models import Score
from review.curation.proposals.effects import effects_of
from review.curation.proposals.settling import approve
from tests.making import choice_row, decide, make_run, row, verdict
from tests.review.curation.proposals.making import proposed, published, run_of

pytestmark = pytest.mark.django_db


def effect_of(proposal):
    return effects_of([proposal])[proposal.pk]


def test_the_effect_shown_is_what_publishing_then_does(curator):
    answers = ("Cassandra", "It was Cassandra, her sister.", "Dickens", "Jane Austen", None)
    runs = [make_run([row("a", answer), row("b", "x")]) for answer in answers]
    runs.append(run_of(row("a", answers[1]), profile="short_answer_qa"))
    proposal, stored = proposed(runs[0], "a", text="Cassandra"), Score.objects.count()
    effect = effect_of(proposal)
    assert [line.run for line in effect.flips] == runs[:2]
    assert Score.objects.count() == stored
    waiting = [run for run in runs if verdict(run, "a").queue == "open"]
    approve(proposals=[proposal], by=curator)
    published(runs[0].dataset)
    assert [line.after for line in effect.lines] == [verdict(run, "a").value for run in runs]
    left = [run for run in waiting if verdict(run, "a").queue == "none"]
    assert [line.run for line in effect.settled] == left != []


def test_it_names_the_decisions_that_a_new_key_would_contradict(reviewer):
    ruled, twin, free = (run_of(choice_row("a", answer)) for answer in "CCB")
    decide(reviewer, ruled, "a", "incorrect")
    effect = effect_of(proposed(ruled, "a", "correct_key", text="C"))
    assert [line.run for line in effect.flips] == [ruled, twin, free]
    assert [(line.run, line.lapses) for line in effect.contradictions] == [
        (ruled, True),
        (twin, True),
    ]


def test_a_pinned_run_moves_only_for_an_exclusion():
    run = run_of(row("a", "Cassandra"))
    Run.objects.update(pinned=True)
    assert effect_of(proposed(run, "a", text="Cassandra")).flips == []
    out = proposed(run, "a", "set_flag", reason="Vague", flag="exclude_from_score")
    assert [line.after for line in effect_of(out).flips] == ["excluded"]


def test_it_is_worked_out_on_top_of_the_draft(curator):
    run = run_of(row("a", "Cassandra Austen-Leigh", reference="Dickens"))
    first, second = (proposed(run, "a", text=t) for t in ("Austen-Leigh", "Cassandra Austen-Leigh"))
    assert len(effect_of(second).flips) == 1
    approve(proposals=[first], by=curator)
    assert (effect_of(second).flips, effect_of(second).drafted) == ([], 1)


@pytest.mark.parametrize(
    ("alias", "warning"),
    [
        ("JA", "very short"),
        ("7", "very short"),
        ("that is", "everyday words"),
        ("book", "stands in the question"),
        ("Bronte", "known wrong answer"),
        ("novelist", "stands in 4 of 4 answers"),
        ("Aunt Jane", None),
        ("novel", None),
        ("北京", None),
    ],
)
def test_a_short_or_common_alias_gets_a_warning(alias, warning):
    others = (row(f"t{n}", f"The novelist number {n + 20}.") for n in range(4))
    run = run_of(row("a", "x", incorrect_references=["Emily Bronte"]), *others)
    warnings = effect_of(proposed(run, "a", text=alias)).warnings
    assert [warning in text for text in warnings] == ([True] if warning else [])


def test_facts_that_would_fail_an_accepted_answer_get_a_warning():
    run = run_of(row("a", "It is by Anne Lister.", references=["Anne Lister"]))
    narrow, wide = (proposed(run, "a", "edit", facts=f) for f in ("Austen", "Austen<OR>Lister"))
    assert [line.after for line in effect_of(narrow).flips] == ["incorrect"]
    assert "accepted answer “Anne Lister”" in effect_of(narrow).warnings[0]
    assert effect_of(wide).warnings == []
