from capbench_site.core.bulk import among, insert_rows, values_in_order
from evaluation.runs.models import Result
from review.ledger.search.models import SearchWords
from tests.making import make_run, row


def test_plain_values_are_those_that_django_gives(db):
    odd = {"large": 2**70 + 1, "text": 'a "b", [c]', "none": None, "deep": [{"x": 0.1}]}
    rows = [row(f"t{n}", "Austen", contexts=["Łódź\n"], extra=odd) for n in range(5)]
    results = make_run(rows, similarity="lexical").results.order_by("position")
    paths = ("position", "metadata", "contexts", "task__references", "position", "verdict__passed")
    batches = list(values_in_order(results, *paths, size=2))
    assert list(map(len, batches)) == [2, 2, 1]
    assert [values for batch in batches for values in batch] == list(results.values_list(*paths))
    assert batches[0][0][1]["extra"] == odd
    assert list(values_in_order(results.filter(pk__in=among([])), *paths)) == []


def test_rows_that_take_several_statements_are_all_inserted(db):
    make_run([row(f"t{n}", "Austen") for n in range(510)], similarity="lexical")
    rows = [(pk, f"word{pk}") for pk in Result.objects.order_by("pk").values_list("pk", flat=True)]
    SearchWords.objects.all().delete()
    insert_rows(SearchWords, ("result", "words"), rows)
    assert list(SearchWords.objects.order_by("pk").values_list("pk", "words")) == rows
