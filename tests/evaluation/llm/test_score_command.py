from tests.evaluation.scoring.test_statements import marked
from tests.homes import sqlite_pass
from tests.making import row, write_jsonl


@sqlite_pass
def test_score_marks_statements_in_a_process_with_no_database(llm, empty_home):
    home = empty_home
    llm.answer = marked("TP", "FP", "FN")
    write_jsonl(home.path / "in.jsonl", [row("t0", "A lady")])
    how = ("--profile", "answer_correctness", "--llm-model", "marker", "--similarity", "lexical")
    found = home.run(
        "score", "in.jsonl", "--out", "out.jsonl", *how, "--statement-f1-weight", 1, env=llm.env
    )
    assert found["mean_score"] == 0.5
    assert not list(home.path.rglob("*.sqlite3"))
