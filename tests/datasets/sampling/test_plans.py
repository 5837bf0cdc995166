import hashlib

import pytest
from django.core.management import CommandError

from tests.making import change, command, make_dataset

pytestmark = pytest.mark.django_db


def tasks(source, count, categories=1):
    return [
        {
            "task_id": f"{source}-{n}",
            "input_text": f"What is {source} {n}?",
            "expected_output": "Yes",
            "category": f"c{n % categories}",
            "metadata": {"source_dataset": source},
        }
        for n in range(count)
    ]


def sample(size, *more, dataset="quiz", seed=1):
    return command("sample", dataset, "--size", size, "--seed", seed, *more)


def test_500_from_three_sources_are_167_167_and_166_for_the_smallest():
    make_dataset(tasks("arc", 200) + tasks("mmlu", 400, categories=4) + tasks("trivia", 900))
    plan = sample(500)
    assert plan["sources"] == {"mmlu": 167, "trivia": 167, "arc": 166}
    assert len(set(plan["task_ids"])) == 500
    assert {plan["categories"][name] for name in ("c1", "c2", "c3")} <= {41, 42}
    assert sample(500, "--strategy", "random")["sources"]["trivia"] > 250


def test_a_small_stratums_unused_share_goes_to_the_others():
    rare = [{**row, "task_id": "rare", "category": "rare"} for row in tasks("b", 1)]
    make_dataset(tasks("a", 4) + tasks("b", 50) + rare + tasks("c", 50))
    plan = sample(30)
    assert plan["sources"] == {"a": 4, "b": 13, "c": 13}
    assert plan["categories"] == {"c0": 29, "rare": 1}


def test_the_draw_is_the_documented_order_of_hashes():
    rows = tasks("a", 40, categories=3)
    make_dataset(rows)
    ids = [row["task_id"] for row in rows]
    by_hash = sorted(ids, key=lambda name: hashlib.sha256(f"7:{name}".encode()).hexdigest())
    plan = sample(10, seed=7)
    assert (plan["strategy"], plan["task_ids"]) == ("random", by_hash[:10])


def test_a_plan_depends_on_seed_and_content_but_not_on_row_order_or_name():
    rows = tasks("a", 30, 3) + tasks("b", 30, 2)
    make_dataset(rows)
    make_dataset(rows[::-1], name="reversed")
    make_dataset([{**row, "expected_output": "No"} for row in rows], name="other keys")
    plan, twin = sample(11), sample(11, dataset="reversed")
    assert (plan["task_ids"], plan["fingerprint"]) == (twin["task_ids"], twin["fingerprint"])
    assert sample(11, seed=2)["fingerprint"] != plan["fingerprint"]
    assert sample(11, dataset="other keys")["fingerprint"] != plan["fingerprint"]
    assert sample(25)["task_ids"][:11] == plan["task_ids"]


def test_excluded_tasks_are_left_out_from_the_version_that_excludes_them(capsys):
    dataset = make_dataset(tasks("a", 3))
    change(dataset, "a-1", "set_flag", flag="exclude_from_score", value=True, reason="Stale")
    assert sorted(sample(10**30)["task_ids"]) == ["a-0", "a-2"]
    assert "only 2 tasks" in capsys.readouterr().err
    assert len(sample(3, "--dataset-version", 1)["task_ids"]) == 3


def test_a_size_below_one_is_refused():
    make_dataset(tasks("a", 3))
    with pytest.raises(CommandError, match="1 or more"):
        sample(0)
