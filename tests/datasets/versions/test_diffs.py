import pytest
from django.core.management import CommandError

from tests.making import change, choice_row, command, make_dataset, row


@pytest.fixture
def dataset(db):
    dataset = make_dataset([row("1", ""), choice_row("2", ""), row("3", "")])
    change(dataset, "2", "correct_key", text="Mars")
    change(dataset, "1", "correct_key", text="<b>Eliot</b>")
    change(dataset, "1", "correct_key", text="Jane Austen")
    return make_dataset([row("4", "")])


def statuses(*versions):
    return {task["task_id"]: task["status"] for task in command("diff", "quiz", *versions)["tasks"]}


def test_any_two_versions_show_their_net_difference(dataset):
    assert statuses(1, 5) == statuses(1) == {"2": "changed", "4": "added"}
    assert statuses(5, 3) == {"1": "changed", "4": "absent"}
    assert statuses(2, 4) == statuses(3, 3) == {}
    (task,) = command("diff", "quiz", 1, 2)["tasks"]
    assert task["fields"]["expected_output"] == {"from": "B", "to": "A"}


def test_the_page_spells_keys_out_and_keeps_text_as_text(dataset, viewer, signed_in):
    client, url = signed_in(viewer), f"/datasets/{dataset.pk}"
    page = client.get(f"{url}/diff/?from=1&to=3").text
    assert '<del class="text">B. Jupiter</del><ins class="text">A. Mars</ins>' in page
    assert "&lt;b&gt;Eliot" in page
    assert "Version 5" in client.get(f"{url}/versions/").text
    assert [client.get(f"{url}/diff/?to={n}").status_code for n in ("9", "x", "0")] == [400] * 3


def test_a_script_can_flag_look_discard_and_publish(dataset):
    assert command("flag", "quiz", "ambiguous", "1", "3", "--reason", "Which?")["drafted"] == 2
    assert statuses() == {"1": "changed", "3": "changed"}
    assert command("discard_draft", "quiz")["discarded"] == 2
    graded = ("flag", "quiz", "source_answer_confidence", "--reason", "Old", "--level", "low")
    assert command(*graded, "--search", "planet")["drafted"] == 1
    assert command("publish", "quiz")["changed"] == 1
    with pytest.raises(CommandError, match="has no task '9'"):
        command("flag", "quiz", "ambiguous", "1", "9", "--reason", "Which?")
    with pytest.raises(CommandError, match="either task ids"):
        command(*graded)
    assert statuses() == {}
