"""Whatever the bytes, the reader gives storable rows or an InputError.

For a longer search: FUZZ_EXAMPLES=20000 pytest tests/datasets/reading/test_fuzz.py
"""

import dataclasses
import gzip
import json
import os

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from datasets.reading import InputError, Purpose, ReadOptions, read_rows
from datasets.reading.fields import FIELDS
from datasets.uploads.previews import preview_file

from .test_chats import SPELLINGS
from .test_tools import HEADER, ranked, result, sample, zstandard_zip
from .test_traces import RAG, chat, otlp, said, span

fuzz = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 150)),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

NAMES = [field.name for field in FIELDS] + [
    "A",
    "B",
    "text",
    "label",
    "value",
    "aliases",
    "role",
    "content",
    "status",
    "error",
    "model",
    "input_tokens",
]
AWKWARD = [
    "",
    " ",
    "A",
    "1",
    "0",
    "²",
    "[]",
    "['a' 'b']",
    "['a",
    "{'a': {1}}",
    "{'text': [1j]}",
    "<OR>",
    "\0",
    "\ud800",
    "A. x\nB. y",
]
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(AWKWARD)
    | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(NAMES + AWKWARD), inner, max_size=3)
    ),
    max_leaves=5,
)
SPAN = {"start_token": 0, "end_token": 1}
RECORDS = [
    {**dict.fromkeys(NAMES, "A"), "choices": ["x", "y"], "decision": "wrong", "critical": "no"},
    sample(1),
    *(
        {"messages": chat, "contexts": [{"text": "p", "title": "t"}], "answer": "a"}
        for chat in SPELLINGS.values()
    ),
    {
        "inputs": '{"question": "Q"}',
        "expected": {"answer": "a"},
        "outputs": {"answer": "a", "contexts": ["p"]},
    },
    {"question": "Q", "__expected": "contains-any: a,b", "__providerOutput": "a"},
    {"origin_prompt": [{"role": "HUMAN", "prompt": "Q"}], "prediction": "a", "gold": "a"},
    {"prompt": "user\nQ\nassistant\n", "predict": "a", "label": "a"},
    {
        "instance": {
            "input": {"text": "Q"},
            "references": [{"output": {"text": "x"}, "tags": ["correct"]}],
        },
        **{"request": {}, "output_mapping": {"A": "x"}, "result": {"completions": [{"text": "A"}]}},
    },
    {
        "doc": {"query": "Q", "choices": ["x", "y"], "gold_index": [1]},
        **{"model_response": {"text": [], "logprobs": [-1, -2]}, "metric": {"acc": 0}},
    },
    {
        "data": {"id": 1, "question": "Q", "answer": "a", "response": "a"},
        "annotations": [{"result": [{"value": {"choices": ["ok"]}}]}],
    },
    otlp(span("1", chat([said("user", "Q")], said("assistant", "a")))),
    *(span("1", attributes) for attributes in RAG),
    result(),
    ranked([" A", " B"], ["-1", "-2"], "0", {"question": "Q", "choices": ["x", "y"]}),
    {
        "doc_id": 0,
        "doc": {"question": "Q"},
        "target": "a",
        "resps": [["b"]],
        "filter": "f",
        "metrics": ["m"],
    },
    {
        "custom_id": "a",
        "response": {"status_code": 200, "body": {"choices": [{"message": {"content": "b"}}]}},
    },
    {"question": {"stem": "Q", "choices": [{"label": "1", "text": "x"}]}, "answerKey": "1"},
    {"Question": "Q", "Best Answer": "a", "Correct Answers": "a; b", "mc1_targets": {"x": 1}},
    {"paragraphs": [{"context": "c", "qas": [{"question": "Q", "answers": [{"text": "a"}]}]}]},
    {"question": "Q", "answer": "a", "supporting_facts": [], "context": [["t", ["s"]]]},
    {
        "question_text": "Q",
        "document_text": "a b",
        "annotations": [{"long_answer": SPAN, "short_answers": [SPAN]}],
    },
]
FILES = [
    b"id,question,choices,answer,response,decision\n"
    b"1,\"Q, \xc3\xa9\",\"['x', 'y']\",0,A,correct\n2,R,,b,,\n",
    b"Which?\tw\tx\ty\tz\tC\r\nWhat?\t1\t2\t3\t4\tA\r\n",
    json.dumps(HEADER | {"samples": [sample(1)]}, indent=1).encode(),
    json.dumps(RECORDS[:1]).encode(),
    b'{"question": "Q", "answer": 1.50}\n{"question": "R", "answer": ["a"]}\n',
    gzip.compress(b"question,answer\nQ,a\n", mtime=0),
    zstandard_zip(
        {
            "header.json": json.dumps(HEADER).encode(),
            "samples/1_epoch_1.json": json.dumps(sample(1)).encode(),
        }
    ),
]


def check(path, purpose, logs=False):
    options = ReadOptions(logs=logs)
    try:
        shown = preview_file(path, path.name, purpose, options)
        json.dumps(dataclasses.asdict(shown), ensure_ascii=False).encode()
        reading = read_rows(path, purpose=purpose, options=options)
    except InputError as error:
        assert str(error).encode().startswith(path.name.encode())  # noqa: PT017
        return
    rows = [dataclasses.asdict(row) for row in reading]
    stored = json.dumps(rows, ensure_ascii=False, allow_nan=False).encode()
    assert b"\\u0000" not in stored.replace(b"\\\\", b"")
    assert len(rows) == len(reading) == shown.row_count > 0
    if purpose in (Purpose.TASKS, Purpose.RUN):
        assert all(row["input_text"].strip() and (logs or row["references"]) for row in rows)


def mutated(value, data):
    if not value or not isinstance(value, dict | list) or data.draw(st.integers(0, 4)) == 4:
        return data.draw(values)
    copy = value.copy()
    place = data.draw(
        st.sampled_from(list(value) if isinstance(value, dict) else range(len(value)))
    )
    copy[place] = mutated(value[place], data)
    return copy


@fuzz
@given(st.sampled_from(RECORDS), st.sampled_from(Purpose), st.data())
def test_any_value_anywhere_in_a_known_layout(save, record, purpose, data):
    changed = mutated(mutated(record, data), data)
    check(
        save(data.draw(st.sampled_from([[changed], [record, changed]]))),
        purpose,
        data.draw(st.booleans()),
    )


@fuzz
@given(
    st.sampled_from(FILES),
    st.sampled_from(Purpose),
    st.sampled_from(["a.csv", "a.json"]),
    st.data(),
)
def test_any_damage_to_a_files_bytes(save, content, purpose, name, data):
    pieces = st.binary(max_size=4) | st.sampled_from([b'"', b",", b"\n", b"{", b"[", b"\xff\xfe"])
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(content)))
        piece = data.draw(pieces)
        removed = data.draw(st.sampled_from([0, 1, len(piece), 20, 10_000]))
        content = content[:start] + piece + content[start + removed :]
    check(save(content, name), purpose)
