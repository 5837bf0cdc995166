import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from evaluation.scoring import Case, Scorer, ScoringConfig, ScoringError
from evaluation.scoring.encoders import load
from evaluation.scoring.encoders.cache import EmbeddingCache
from evaluation.scoring.entailment import DEFAULT_MODEL, reader
from tests.shared import ROOT

from .answers import judged

# The second is long enough for distances to share buckets.
PAIRS = [
    ("A dog sleeps.", "An animal rests."),
    ("Loans last three weeks. " * 28, "They are short."),
]
TEXTS = ["Paris", "PARIS", "The capital of France is Paris.", "北京", "long " * 400]
SCORE = "from evaluation.scoring import score; score([{'answer': 'rain', 'response': 'drizzle'}])"


class Counting:
    name = "counting"

    def __init__(self):
        self.seen = []

    def __call__(self, texts):
        self.seen += texts
        return [[len(text), 3.0] for text in texts]


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        vectors = [[3, 4] if "rain" in text else [4, 3] for text in body["input"]]
        data = [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)]
        refused = body["model"] == "refused"
        reply = {"error": self.headers["Authorization"]} if refused else {"data": data[::-1]}
        self.send_response(401 if refused else 200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def do_HEAD(self):
        self.server.requests.append(self.path)
        self.send_error(404)

    do_GET = do_HEAD

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "secret-key")
        yield server
        server.shutdown()


def python(code, **env):
    plain = {name: value for name, value in os.environ.items() if "CAPBENCH" not in name}
    plain["CAPBENCH_MEANING"] = "off"
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=ROOT, env=plain | env, capture_output=True, text=True)


def test_onnx_equals_sentence_transformers_even_beside_hugging_faces_datasets():
    done = python(
        "import datasets.reading, importlib.metadata, json\n"
        "from evaluation.scoring.encoders import load\n"
        "encoder = load('sentence-transformers')\n"
        "importlib.metadata.version('datasets')\n"
        "tokens = encoder.token_vectors(['a cat'])[0]\n"
        "from evaluation.scoring.entailment import reader\n"
        f"readings = reader.load('sentence-transformers:{DEFAULT_MODEL}')({PAIRS})\n"
        f"print(json.dumps([encoder({TEXTS}).tolist(), tokens.tolist(), readings.tolist()]))"
    )
    assert done.returncode == 0, done.stderr
    vectors, tokens, readings = json.loads(done.stdout)
    assert np.abs(reader.load(DEFAULT_MODEL)(PAIRS) - readings).max() < 0.06  # we round to 8 bits
    assert np.abs(load("onnx")(TEXTS) - vectors).max() < 1e-5
    assert np.abs(load("onnx").token_vectors(["a cat"])[0] - tokens).max() < 1e-5


def test_with_no_model_and_no_network_the_error_offers_the_lexical_back_end(tmp_path):
    done = python(SCORE, HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")
    assert "ScoringError" in done.stderr
    assert "CAPBENCH_SIMILARITY=lexical" in done.stderr


def test_a_cached_model_loads_with_no_network_call(server):
    load("onnx")
    done = python(SCORE, HF_ENDPOINT=server.url)
    assert (done.returncode, server.requests) == (0, [])


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(ScoringError, match=r"has no tokenizer\.json"):
        judged("drizzle", "rain", config={"similarity": "onnx", "model": str(tmp_path)})


def test_multiple_choice_loads_no_encoder_and_the_library_no_django():
    done = python(
        "import sys; from evaluation.scoring import score\n"
        "score([{'choices': ['x', 'y'], 'answer': 'B', 'response': 'It is B.'}])\n"
        "print({'onnxruntime', 'tokenizers', 'django', 'pandas'} & set(sys.modules))"
    )
    assert done.stdout == "set()\n"


def test_an_endpoint_gives_the_similarity_and_is_named(server):
    found = judged("drizzle", "rain", config={"similarity": "openai", "model": "tiny"})
    assert found.metrics["semantic_similarity"] == pytest.approx(0.96)
    assert found.explanation["encoder"] == "openai:tiny"
    assert [request["input"] for request in server.requests] == [["drizzle", "rain"]]


def test_an_endpoints_refusal_stops_scoring_and_never_shows_the_key(server):
    with pytest.raises(ScoringError, match="HTTP 401") as caught:
        judged("drizzle", "rain", config={"similarity": "openai", "model": "refused"})
    assert "secret-key" not in str(caught.value)


def test_each_distinct_text_is_embedded_once_and_known_results_never(tmp_path):
    encoder = Counting()
    cases = [Case("", answer, "rain") for answer in ("drizzle", "drizzle", "rain", "")] * 300
    for _ in range(2):
        list(Scorer(cache_dir=tmp_path, encoder=encoder).score(cases))
    assert encoder.seen == ["drizzle", "rain"]


def test_a_text_is_embedded_once_though_its_chunk_is_still_under_way():
    encoder = Counting()
    cases = [Case("", "x" * (1 + n // 300), "y" * (1 + n // 700)) for n in range(1600)]
    scores = list(Scorer(encoder=encoder).score(cases))
    assert sorted(encoder.seen) == sorted(
        {t for c in cases for t in (c.response, c.expected_output)}
    )
    (alone,) = Scorer(encoder=Counting()).score([cases[1100]])
    assert scores[1100].metrics == alone.metrics


def test_encoders_do_not_share_vectors(tmp_path):
    first, second = Counting(), Counting()
    second.name = "another"
    for encoder in (first, second):
        list(Scorer(cache_dir=tmp_path, encoder=encoder).score([Case("", "drizzle", "rain")]))
    assert second.seen == ["drizzle", "rain"]


def test_a_damaged_cache_costs_only_time(tmp_path):
    scorer, cases = Scorer(cache_dir=tmp_path, encoder=Counting()), [Case("", "drizzle", "rain")]
    before = list(scorer.score(cases))
    (file,) = tmp_path.rglob("*.sqlite3")
    file.write_bytes(b"rubbish" * 999)
    assert list(scorer.score(cases)) == before


def test_writers_can_share_a_cache(tmp_path):
    def fill(number):
        cache = EmbeddingCache(tmp_path, "shared")
        for step in range(5):
            cache.put({f"{number}-{step}": np.ones(2), "common": np.ones(2)})
        cache.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fill, range(4)))
    cache = EmbeddingCache(tmp_path, "shared")
    assert len(cache.get([f"{n}-{step}" for n in range(4) for step in range(5)])) == 20
    cache.close()


def test_one_scorer_serves_several_threads():
    scorer = Scorer(ScoringConfig())
    cases = [Case("", f"It rained for {days} days.", "three days") for days in range(12)]
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda _: list(scorer.score(cases)), range(3))
    assert others == [first, first]
    assert [score.passed for score in first] == [days == 3 for days in range(12)]
