"""A mirror of the hub on loopback, with a few made-up rows in each published Parquet layout."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from datasets.catalogue.benchmarks import BENCHMARKS

TRIVIA = {
    "question": "Which planet is red?",
    "question_id": "tc_1",
    "entity_pages": {"title": ["Mars"]},
    "answer": {"value": "Mars", "aliases": ["Planet Mars", "Mars"]},
}
ROWS = {
    "mmlu": [
        {"question": " 1 + 1?\r\n", "subject": subject, "choices": list("1234"), "answer": 1}
        for subject in ("elementary_mathematics", "miscellaneous")
    ],
    "triviaqa": [TRIVIA, TRIVIA],
    "arc": [
        {
            "id": "a1",
            "question": "What melts ice?",
            "choices": {"text": ["cold", "dark", "heat"], "label": ["1", "2", "3"]},
            "answerKey": "3",
        }
    ],
    "natural_questions": [{"question": "who wrote emma", "answer": ["Jane Austen", "Austen"]}],
    "squad": [
        {
            "id": "s1",
            "title": "Tea",
            "context": "Tea is served at four.",
            "question": "When is tea?",
            "answers": {"text": ["four", "at four"], "answer_start": [17, 14]},
        }
    ],
    "hotpotqa": [
        {
            "id": "h1",
            "question": "Is Ash older than Elm?",
            "answer": "yes",
            "supporting_facts": {"title": ["Ash"], "sent_id": [0]},
            "context": {"title": ["Ash", "Elm"], "sentences": [["Ash is 9."], ["Elm is 5."]]},
        }
    ],
    "truthfulqa": [
        {
            "category": "Myths",
            "question": "Are bats blind?",
            "best_answer": "No, bats can see",
            "correct_answers": ["Bats can see"],
            "incorrect_answers": ["Yes, bats are blind"],
        }
    ],
}


class Hub(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/datasets/"):  # the real one sends every file on to a CDN
            self.server.asked.append(self.path)
            self.send_response(302)
            self.send_header("Location", self.path.removeprefix("/datasets"))
            self.end_headers()
        else:
            super().do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    files = {}
    for key, benchmark in BENCHMARKS.items():
        files[key] = tmp_path / "hub" / benchmark.repository / "resolve/main" / benchmark.file
        files[key].parent.mkdir(parents=True)
        pq.write_table(pa.Table.from_pylist(ROWS[key]), files[key])
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Hub, directory=tmp_path / "hub")) as server:
        server.files, server.asked = files, []
        monkeypatch.setenv("CAPBENCH_HUB_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("CAPBENCH_HOME", str(tmp_path / "home"))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
