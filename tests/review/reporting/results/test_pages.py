import pytest

from review.ledger.search import finding
from review.ledger.search.finding import search
from review.ledger.verdicts.blind import hold_blind
from review.ledger.verdicts.models import Verdict
from tests.making import choice_row, decide, make_run, row, verdict

pytestmark = pytest.mark.django_db


@pytest.fixture
def run():
    return make_run(
        [
            row("a", "It was Jane Austen.", category="books"),
            row("b", "<script>alert(1)</script> Émile Zola", category="books"),
            choice_row("c", "B", category="space"),
            choice_row("d", "100% sure: A"),
        ]
    )


@pytest.fixture
def listed(run, signed_in, reviewer):
    client = signed_in(reviewer)

    def listed(**query):
        response = client.get(f"/runs/{run.pk}/results/", query)
        return "".join(task.task_id for _, task in response.context["lines"])

    return listed


def test_the_table_shows_the_keys_text_and_the_answer_without_its_reasoning(signed_in, viewer):
    run = make_run([choice_row("a", "<think>Perhaps Mars?</think> I pick (B).")])
    page = signed_in(viewer).get(f"/runs/{run.pk}/results/").text
    assert ">B. Jupiter<" in page
    assert ">I pick (B).<" in page


def test_results_are_filtered_from_the_address(listed):
    assert listed() == "abcd"
    assert listed(verdict="incorrect") == listed(flag="high_review_priority") == "bd"
    assert listed(category="books", passed="yes") == "a"
    assert listed(category="(none)") == "d"
    assert listed(low="0.5", high="1") == "ac"
    assert listed(metric="semantic_similarity") == "ab"


def test_results_are_sorted_either_way(listed):
    assert listed(sort="-row") == "dcba"
    assert (listed(sort="score")[0], listed(sort="-score")[0]) == ("d", "c")


def test_search_finds_words_of_questions_and_answers_in_any_case(listed):
    assert listed(q="PLANET") == "cd"
    assert listed(q="émile book") == "b"
    assert listed(q="zol") == "b"
    assert listed(q="nowhere") == ""


@pytest.mark.parametrize("text", ['"', "' OR 1=1 --", "a:* & (", "NEAR(", "\\", "%", "*"])
def test_search_takes_any_text_as_text(listed, text):
    assert listed(q=f"{text} nowhere") == ""


def test_a_mangled_address_still_gives_a_page(listed):
    assert listed(page="x", sort="?", low="nan?") == "abcd"
    assert listed(page="9" * 30) == ""


def test_a_result_explains_itself_and_keeps_text_as_text(run, signed_in, viewer):
    client = signed_in(viewer)
    right, wrong = (client.get(f"/results/{verdict(run, n).pk}/").text for n in "ab")
    assert "<mark>Jane Austen</mark>" in right.replace("</mark> <mark>", " ")
    assert "semantic similarity" in right
    assert "high review priority" in wrong
    assert "<script>alert" not in wrong


def test_a_reused_verdict_names_its_origin(run, signed_in, reviewer):
    decide(reviewer, run, "d", "incorrect")
    later = make_run([choice_row("d", "100% sure: A")])
    page = signed_in(reviewer).get(f"/results/{verdict(later, 'd').pk}/").text
    assert f'href="/results/{verdict(run, "d").pk}/">the same answer in' in page


def test_a_blind_case_has_no_row_and_no_page_for_a_reviewer(run, listed, signed_in, reviewer):
    result = verdict(run, "b").result
    hold_blind(dataset_pk=run.dataset_id, results=[result], holder="check:1")
    assert (listed(), listed(q="zola")) == ("acd", "")
    assert signed_in(reviewer).get(result.get_absolute_url()).status_code == 404


def test_a_common_word_is_found_without_the_index_just_the_same(listed, monkeypatch):
    monkeypatch.setattr("review.ledger.search.finding.FEW", 0)
    assert (listed(q="PLANET"), listed(q="émile book"), listed(q="ola")) == ("cd", "b", "")


def test_common_words_are_kept_from_the_index_and_still_narrow_the_search(db, monkeypatch):
    answers = {n: "blue" if n % 2 else "green" for n in range(20)} | {0: "green owl", 1: "blue owl"}
    run = make_run([row(str(n), text) for n, text in answers.items()], dataset="colours")
    asked, index = [], finding.rows_holding
    monkeypatch.setattr(finding, "FEW", 3)
    monkeypatch.setattr(
        finding, "rows_holding", lambda *given: asked.append(given[2]) or index(*given)
    )

    def found(text):
        return {v.task.task_id for v in search(Verdict.objects.filter(run=run), run, text)}

    assert (len(found("blu")), asked) == (10, [])
    assert (found("blue owl"), asked) == ({"1"}, [["owl"]])
    assert (found("blue green"), asked[-1]) == (set(), ["blue", "green"])


def test_a_word_that_comes_at_even_steps_is_not_taken_for_common(db, monkeypatch):
    rows = [choice_row(str(n), "B" if n % 20 else "B, the owl") for n in range(200)]
    run = make_run(rows, dataset="steps")
    monkeypatch.setattr(finding, "FEW", 20)
    monkeypatch.setattr(finding, "SAMPLE", 10)
    assert finding._worth_asking(run, ["owl"]) == [["owl"]]


def test_search_reaches_into_text_with_no_spaces_and_keeps_to_its_run(run, listed):
    other = make_run([row("a", "作者是简奥斯汀。")])
    assert [v.task.task_id for v in search(Verdict.objects.all(), other, "奥斯汀")] == ["a"]
    assert listed(q="奥斯汀") == ""


def test_a_rare_filter_finds_its_rows(signed_in, viewer):
    run = make_run([choice_row(str(n), "A" if n == 7 else "B") for n in range(12)], dataset="big")
    response = signed_in(viewer).get(f"/runs/{run.pk}/results/?verdict=incorrect&q=planet")
    assert [task.task_id for _, task in response.context["lines"]] == ["7"]
