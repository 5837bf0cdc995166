import json
import struct
import zipfile
import zlib

import pyarrow
import pytest


def sample(id, epoch=1, content="ANSWER: B", **more):
    reply = {"message": {"role": "assistant", "content": content}, "stop_reason": "stop"}
    return {
        "id": id,
        "epoch": epoch,
        "input": [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": f"Q{id}"},
        ],
        "choices": ["x", "y", "z"],
        "target": "B",
        "output": {"choices": [reply], "usage": {"input_tokens": 9, "output_tokens": 2}},
        "scores": {"choice": {"value": "C"}},
        **more,
    }


HEADER = {"version": 2, "status": "success", "eval": {"model": "mock/m"}}


def test_inspect_epochs_are_runs_and_its_c_means_correct(read):
    parts = [{"type": "reasoning", "reasoning": "hm"}, {"type": "text", "text": "attachment://h"}]
    samples = [
        sample(1, content=parts, attachments={"h": "B, surely"}),
        sample(1, 2, error={"message": "overloaded"}, scores=None),
    ]
    reading = read(HEADER | {"samples": samples}, "run")
    first, second = reading
    assert reading.runs == ("epoch 1", "epoch 2")
    assert (first.input_text, first.expected_output, first.response) == ("Q1", "B", "B, surely")
    assert (
        first.extra.items()
        >= {"source_verdict": "correct", "model": "mock/m", "prompt_tokens": 9}.items()
    )
    assert (second.response, second.status) == (None, "failed")
    assert len(read(HEADER | {"samples": samples})) == 1


def test_an_inspect_log_without_samples_says_so(refusal):
    assert "holds no samples" in refusal(HEADER | {"results": {"scores": [{"name": "x"}]}}, "run")


def zstandard_zip(files):
    body = directory = b""
    for name, data in files.items():
        packed = pyarrow.compress(data, "zstd", asbytes=True)
        about = struct.pack(
            "<5H3I2H", 63, 0, 93, 0, 33, zlib.crc32(data), len(packed), len(data), len(name), 0
        )
        directory += (
            b"PK\1\2?\0" + about + struct.pack("<3H2I", 0, 0, 0, 0, len(body)) + name.encode()
        )
        body += b"PK\3\4" + about + name.encode() + packed
    end = struct.pack("<4H2IH", 0, 0, len(files), len(files), len(directory), len(body), 0)
    return body + directory + b"PK\5\6" + end


@pytest.mark.parametrize("method", ["deflate", "zstandard"])
def test_an_eval_archive_reads_like_the_json_log(read, tmp_path, method):
    files = {f"samples/{n}_epoch_1.json": json.dumps(sample(n)).encode() for n in (10, 2)}
    files["header.json"] = json.dumps(HEADER).encode()
    path = tmp_path / "log.eval"
    if method == "zstandard":
        path.write_bytes(zstandard_zip(files))
    else:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
    assert list(read(path, "run")) == list(
        read(HEADER | {"samples": [sample(2), sample(10)]}, "run")
    )


def ranked(continuations, likelihoods, target, doc):
    return {
        "doc_id": 0,
        "doc": doc,
        "target": target,
        "arguments": {
            f"gen_args_{n}": {"arg_0": "Prompt:", "arg_1": c} for n, c in enumerate(continuations)
        },
        "resps": [[[value, "False"]] for value in likelihoods],
        "filtered_resps": [[value, "False"] for value in likelihoods],
        "acc": 0.0,
    }


def test_the_likeliest_option_is_the_harnesss_response(read):
    (row,) = read([ranked([" 1", " 0", " 2"], ["-10.5", "-9.5", "-2.25"], "1", {})], "run")
    assert (row.input_text, row.choices) == ("Prompt:", ("1", "0", "2"))
    assert (row.expected_output, row.response, row.extra["source_verdict"]) == (
        "B",
        "C",
        "incorrect",
    )


def test_options_that_are_only_letters_get_their_text_from_the_document(read):
    doc = {"question": "Q", "choices": ["x", "y"], "answer": 0, "subject": "art"}
    (row,) = read([ranked([" A", " B"], ["-1", "-2"], "0", doc)], "run")
    assert (row.input_text, row.choices, row.expected_output, row.subcategory) == (
        "Q",
        ("x", "y"),
        "A",
        "art",
    )


def test_a_document_logged_for_each_filter_counts_once(read):
    line = {
        "doc": {"question": "Q"},
        "target": "3 + 4\n#### 7",
        "resps": [["So 7."]],
        "filtered_resps": ["7"],
    }
    lines = [line | {"doc_id": n, "filter": name} for name in ("strict", "loose") for n in (0, 1)]
    assert [(r.task_id, r.expected_output, r.response) for r in read(lines, "run")] == [
        ("0", "7", "So 7."),
        ("1", "7", "So 7."),
    ]


def result(provider="echo", label="Answer: {{topic}}", **more):
    return {
        "provider": {"id": provider, "label": ""},
        "prompt": {"raw": label.replace("{{topic}}", "Italy"), "label": label},
        "vars": {"topic": "Italy", "city": "Rome"},
        "testCase": {
            "assert": [
                {"type": "not-contains", "value": "Oslo"},
                {"type": "icontains", "value": "{{ city }}"},
            ]
        },
        "response": {"output": "Rome"},
        "success": True,
        **more,
    }


def test_each_promptfoo_provider_and_prompt_is_a_run_of_the_same_tasks(read):
    results = [
        result(),
        result(label="Briefly: {{topic}}", success=False, error="Expected Rome", failureReason=1),
        result("other", response={"error": "429"}, error="429", success=False, failureReason=2),
    ]
    document = {
        "evalId": "e",
        "results": {"prompts": [{"raw": "p"}], "results": results},
        "config": {},
    }
    reading = read(document, "run")
    assert reading.runs == ("echo, prompt 1", "echo, prompt 2", "other, prompt 1")
    assert {(row.input_text, row.expected_output) for row in reading} == {("Answer: Italy", "Rome")}
    assert [(row.status, row.extra.get("source_verdict")) for row in reading] == [
        ("ok", "correct"),
        ("ok", "incorrect"),
        ("failed", None),
    ]


def test_a_promptfoo_reference_may_be_a_variable_or_several_facts(read):
    lines = [
        result(vars={"question": "Q1", "expected": "x"}, testCase={}),
        result(
            vars={"question": "Q2"},
            testCase={"assert": [{"type": "contains-all", "value": ["2", "3"]}]},
        ),
    ]
    first, second = read(lines, "run")
    assert (first.expected_output, second.facts) == ("x", "2<AND>3")


def test_batch_errors_are_failed_calls_and_not_wrong_answers(read, refusal):
    def line(id, code=200, finish="stop"):
        body = {"choices": [{"message": {"content": "Rome"}, "finish_reason": finish}]}
        return {"custom_id": id, "response": {"status_code": code, "body": body}, "error": None}

    expired = {"custom_id": "a", "response": None, "error": {"message": "expired"}}
    lines = [expired, line("b"), line("c", 500), line("d", finish="length")]
    assert [(row.task_id, row.response, row.status) for row in read(lines, "responses")] == [
        ("a", None, "failed"),
        ("b", "Rome", "ok"),
        ("c", None, "failed"),
        ("d", "Rome", "truncated"),
    ]
    assert "--dataset" in refusal(lines, "run")


def test_fmeval_records_keep_their_verdict(read):
    scores = [{"name": "factual_knowledge", "value": 1}]
    record = {
        "model_input": "Q",
        "model_output": "UK",
        "target_output": "England<OR>UK",
        "scores": scores,
    }
    (row,) = read([record], "run")
    assert (row.references, row.extra["source_verdict"]) == (("England", "UK"), "correct")
