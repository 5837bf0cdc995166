import csv
import json

import pytest

from tests.evaluation.scoring.test_statements import marked
from tests.homes import Home
from tests.llm_server import LlmServer

ROWS = [
    {"question": "Capital of Norway?", "answer": "Oslo", "response": "It is Oslo.", "team": "a"},
    {"question": "Capital of Peru?", "answer": "Lima", "response": "Cusco"},
    {"question": "Largest?", "choices": ["Mars", "Jupiter"], "answer": "B", "response": "(B)"},
    {"question": "Capital of Chad?", "answer": "N'Djamena", "response": None},
]
LEXICAL = ("--similarity", "lexical")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)  # `score` must not need one
    home = Home(tmp_path)
    yield home
    home.close()


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_a_file_is_scored_in_order_with_no_database(home):
    write(home.path / "run.jsonl", ROWS)
    outcome = home.run("score", "run.jsonl", "--out", "out.jsonl", env={"CAPBENCH_SIMILARITY": ""})
    results = read(home.path / "out.jsonl")
    assert [row["passed"] for row in results] == [True, False, True, None]
    assert (results[0]["metadata"], results[2]["option"]) == ({"team": "a"}, "B")
    assert results[0]["explanation"]["encoder"].startswith("onnx:")
    assert (outcome["results"], outcome["unscored"], outcome["pass_rate"]) == (4, 1, 2 / 3)
    assert [path.name for path in (home.path / "home").iterdir()] == ["cache"]


def test_columns_profile_and_format_can_be_chosen(home):
    (home.path / "run.csv").write_text("question;answer;said\nCapital?;Oslo;I say it is Oslo\n")
    options = ("--map", "response=said", "--profile", "short_answer_qa", *LEXICAL)
    status, out, _ = home.attempt("score", "run.csv", "--out", "out.csv", *options)
    with (home.path / "out.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (status, row["profile"]) == (0, "short_answer_qa")
    assert "Pass rate 0.0%" in out


def test_several_processes_write_what_one_does_and_ids_may_repeat(home):
    rows = [
        {"task_id": "t", "question": "How many?", "answer": "7", "response": str(n)}
        for n in range(1100)
    ]
    write(home.path / "run.jsonl", rows)
    for count in (1, 2):
        home.run("score", "run.jsonl", "--out", f"{count}.jsonl", "--processes", count, *LEXICAL)
    results = read(home.path / "2.jsonl")
    assert results == read(home.path / "1.jsonl")
    assert [number for number, row in enumerate(results) if row["passed"]] == [7]


def test_statements_are_marked_by_the_named_model(home):
    write(home.path / "run.jsonl", ROWS[:1])
    options = ("--profile", "answer_correctness", "--llm-model", "marker", *LEXICAL)
    with LlmServer() as server:
        server.answer = marked("TP", "FP", "FN")
        home.run("score", "run.jsonl", "--out", "out.jsonl", *options, env=server.env)
    assert read(home.path / "out.jsonl")[0]["metrics"]["statement_f1"] == 0.5


def test_logs_are_scored_with_a_users_own_metric_and_gated_on_it(home):
    chat = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
    chat.append({"role": "user", "content": "Where is it?"})
    log = {"messages": chat, "contexts": ["It is in Oslo."], "response": "It is in Oslo."}
    write(home.path / "run.jsonl", [log, {**log, "response": "On Mars."}])
    (home.path / "mine.py").write_text("def short(row): return len(row['response']) < 10")
    options = ("--logs", "--metric-function", "mine.py:short", "--figure", "short", *LEXICAL)
    status, out, _ = home.attempt(
        "score", "run.jsonl", "--out", "out.jsonl", "--fail-under", "0.6", "--json", *options
    )
    outcome, (first, _) = json.loads(out), read(home.path / "out.jsonl")
    assert (status, outcome["undecided"], outcome["unscored"]) == (1, 2, 0)
    assert (outcome["pass_rate"], outcome["metrics"]) == (None, {"groundedness": 0.5, "short": 0.5})
    assert (first["messages"], first["contexts"], first["passed"]) == (chat, log["contexts"], None)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([ROWS[0], {"question": "Why?", "response": "x"}], (), "run.jsonl, row 2"),
        (ROWS, ("--similarity", "onnx", "--encoder", "."), "CAPBENCH_SIMILARITY=lexical"),
        (ROWS, ("--profile", "answer_correctness"), "--llm-model"),
        (ROWS, ("--metric-function", "math:sqrt"), "sqrt failed on row 1: TypeError"),
        (ROWS, ("--threshold", "70"), "from 0 to 1"),
        (ROWS, ("--out", "run.jsonl"), "would overwrite"),
    ],
)
def test_a_failure_is_explained_and_leaves_the_output_as_it_was(home, rows, options, message):
    write(home.path / "run.jsonl", rows)
    (home.path / "out.jsonl").write_text("earlier")
    status, _, error = home.attempt("score", "run.jsonl", "--out", "out.jsonl", *options)
    assert status == 1
    assert message in error
    assert "Traceback" not in error
    assert (home.path / "out.jsonl").read_text() == "earlier"
    assert not list(home.path.glob(".*"))
