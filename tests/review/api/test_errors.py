import pytest

from tests.review.api.calling import refusal

RULING = '{"result": 1, "decision": "correct", %s}'


@pytest.mark.parametrize(
    ("method", "address", "body", "status", "words"),
    [
        ("get", "runs", None, 404, "end in a slash"),
        ("post", "nothing/", None, 404, "no such address"),
        ("get", f"runs/{10**30}/", None, 404, "does not exist"),
        ("get", "runs/?modle=x", None, 400, "modle: Unknown. Known: limit"),
        ("get", "runs/?name=a&name=b", None, 400, "once"),
        ("get", "runs/?name=%00", None, 400, "NUL"),
        ("get", f"runs/?after={10**30}", None, 400, "after: "),
        ("get", "runs/?limit=1001", None, 400, "1000"),
        ("get", "runs/1/results/?low=nan", None, 400, "low: "),
        ("put", "runs/", "{}", 405, "PUT"),
        ("post", "decisions/", "{", 400, "not JSON"),
        ("post", "decisions/", "[]", 400, "object"),
        ("post", "decisions/", "[" * 100_000, 400, "not JSON"),
        ("post", "decisions/", " " * (3 << 20), 413, "2 MB"),
        ("post", "decisions/", RULING % '"critical": "no"', 400, "true or false"),
        ("post", "decisions/", RULING % f'"seconds": {10**400}', 400, "seconds: "),
        ("post", "decisions/", RULING % r'"note": "\ud800"', 422, "half of a character"),
        ("post", "decisions/", RULING % r'"\ud800": 1', 400, "Unknown"),
        ("post", "decisions/?resolve=true", RULING % '"note": ""', 400, "resolve: Unknown"),
        ("post", "datasets/", '{"name": " ", "rows": [{}]}', 422, "needs a name"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_told_what_is_wrong(api, method, address, body, status, words):
    found, message = refusal(api.send(method, address, body))
    assert found == status
    assert words in message


def test_each_bad_field_is_named_by_its_path(api):
    changes = [{"kind": "edit", "value": {}}, {"kind": "rewrite"}]
    error = api.send("post", "datasets/1/draft/changes/", {"changes": changes}).json()["error"]
    assert error["code"] == "invalid"
    assert set(error["fields"]) == {"changes.1.kind", "changes.1.value"}


def test_only_an_upload_takes_a_form(api):
    assert refusal(api.send("post", "decisions/", {"result": 1}, form=True))[0] == 415


def test_a_bug_keeps_the_shape_and_its_details_to_the_log(api, monkeypatch, caplog):
    monkeypatch.setattr("review.api.resources.runs.run_or_404", lambda pk: {}["a detail"])
    status, message = refusal(api.send("get", "runs/1/"))
    assert (status, "a detail" in message, "a detail" in caplog.text) == (500, False, True)
