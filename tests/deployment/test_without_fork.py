import json
from pathlib import Path

from benchmarks.http_reviewer import HttpReviewer
from tests.homes import sqlite_pass
from tests.making import read_jsonl, row, write_jsonl


@sqlite_pass
def test_where_nothing_can_fork_one_process_serves_reviewers(home):
    home.env["CAPBENCH_SIMILARITY"] = "lexical"
    home.run("import_run", write_jsonl(home.path / "in.jsonl", [row("t1", "Scott")]), "--name", "a")
    program = Path(__file__).with_name("without_fork.py")
    started = home.start("serve", "--port", 0, "--json", "--no-worker", program=program)
    server = json.loads(started.stdout.readline())
    reviewer = HttpReviewer(server["url"])
    reviewer.sign_in(server["username"], server["password"])
    reviewer.load()
    reviewer.decide("correct")
    reviewer.close()
    home.run("export", "a", "--out", "out.jsonl")
    (result,) = read_jsonl(home.path / "out.jsonl")
    assert (result["passed"], result["verdict"]) == (False, "correct")
