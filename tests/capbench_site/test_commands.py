import json
from urllib.request import urlopen

from tests.making import choice_row, write_jsonl


def test_any_command_sets_up_an_empty_home_and_prints_one_json_object(home):
    path = write_jsonl(home.path / "run.jsonl", [choice_row("a", "B"), choice_row("b", "C")])
    assert home.run("import_run", path, "--name", "first")["pass_rate"] == 0.5
    assert (home.path / "home/secret_key").stat().st_mode & 0o077 == 0

    status, out, error = home.attempt("summary", "frist", "--json")
    assert (status, error) == (1, "Error: There is no run called 'frist'. Known: first.\n")
    assert "frist" in json.loads(out)["error"]


def test_a_home_that_cannot_be_made_is_a_short_message(home):
    (home.path / "file").touch()
    status, _, error = home.attempt("summary", "x", env={"CAPBENCH_HOME": f"{home.path}/file/home"})
    assert (status, error.count("\n")) == (1, 1)
    assert "Set CAPBENCH_HOME" in error


def test_the_first_administrators_password_is_shown_once_and_a_busy_port_is_refused(home):
    first = home.serve("--no-worker")
    assert first["url"].startswith("http://127.0.0.1:")
    assert len(first["password"]) >= 16
    with urlopen(first["url"]) as response:
        assert "/sign-in/" in response.url
    assert home.serve("--no-worker")["password"] is None
    status, _, error = home.attempt("serve", "--port", first["url"].rstrip("/").rpartition(":")[2])
    assert status == 1
    assert "Try --port" in error
