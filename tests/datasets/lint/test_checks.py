"""One suite for every check. A new check fails it until it has cases."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datasets.lint import lint, twins
from datasets.lint.checks import CHECKS
from datasets.reading import Purpose, read_rows
from datasets.tasks.rows import state_from
from datasets.versions.edits import apply
from tests.datasets.lint.cases import CAUGHT, LEFT_ALONE, facts, task
from tests.shared import shared

FAULTY = [(name, case) for name, cases in CAUGHT.items() for case in cases]


def numbered(case):
    tasks = case if isinstance(case, list) else [case]
    return [replace(state, task_id=str(n)) for n, state in enumerate(tasks)]


@pytest.mark.parametrize("name", CHECKS)
def test_every_check_has_cases_and_stands_in_the_manual(name):
    assert CAUGHT[name]
    assert f"`{name}`" in (Path(__file__).parents[3] / "docs/reference/datasets.md").read_text()


@pytest.mark.parametrize(("name", "case"), FAULTY)
def test_a_fault_is_found_by_its_own_check_alone_and_its_mend_mends_it(name, case):
    tasks = numbered(case)
    (finding,) = lint(tasks)
    assert (finding.check, finding.task_id) == (name, tasks[-1].task_id)
    if finding.kind:
        assert lint([*tasks[:-1], apply(tasks[-1], finding.kind, finding.value)]) == []
    excluded = apply(tasks[-1], "set_flag", {"flag": "exclude_from_score", "reason": "x"})
    assert lint([*tasks[:-1], excluded]) == []


@pytest.mark.parametrize("case", LEFT_ALONE)
def test_a_look_alike_raises_no_alarm(case):
    assert lint(numbered(case)) == []


@pytest.mark.parametrize(
    ("fact", "variants"),
    [
        ("$4.2 billion", "$4,200 million<OR>$4,200,000,000"),
        ("March 4, 2021", "4 March 2021<OR>2021-03-04"),
        ("15%", "15 percent<OR>15 per cent"),
    ],
)
def test_suggested_variants_say_the_same_thing(fact, variants):
    assert lint([facts(fact)])[0].value["text"] == variants


@settings(max_examples=150, derandomize=True, deadline=None)
@given(*[st.text(max_size=30) | st.sampled_from(["4 ſept 2021", "1 mİllion", "<AND>", "٣ km"])] * 3)
def test_no_text_breaks_lint(question, answer, fact):
    state = task(question, answer, facts=fact)
    found = lint(numbered([state, state, replace(state, choices=(fact, answer))]))
    twice = ("1", "duplicate") in [(finding.task_id, finding.check) for finding in found]
    assert twice == bool(answer or fact)  # a task with neither is open, and is not checked


def test_templated_questions_are_not_compared_each_with_each(monkeypatch):
    compared, compare = [], twins.Twins._compare
    monkeypatch.setattr(twins.Twins, "_compare", lambda *a: compared.append(1) or compare(*a))
    tasks = [task(f"What is the sum of {n} and one?", str(n + 1)) for n in range(600)]
    (finding,) = lint(numbered([*tasks, task("Sum of 17 and one?", "19")]))
    assert (finding.check, finding.other) == ("conflicting_duplicate", "17")
    assert len(compared) < 20 * len(tasks)


def test_few_of_arcs_sound_questions_raise_an_alarm():
    files = sorted(shared("data/benchmarks/arc").iterdir())
    rows = [row for file in files for row in read_rows(file, purpose=Purpose.TASKS)]
    assert len(lint(state_from(row, keep_extra=False) for row in rows)) < len(rows) / 200
