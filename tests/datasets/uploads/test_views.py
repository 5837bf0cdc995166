import io

import openpyxl
import pytest

from capbench_site.files.models import StoredFile
from datasets.tasks.models import Dataset, Task
from datasets.uploads import flow, receiving
from datasets.uploads.models import Upload
from datasets.uploads.previews import for_a_page
from tests.datasets.uploads.uploading import Uploading
from tests.making import make_dataset, person, row

GOOD = "question,answer\nWho wrote Emma?,Jane Austen\nWho wrote Ulysses?,James Joyce\n"


@pytest.fixture
def client(curator, signed_in):
    return signed_in(curator)


@pytest.fixture
def upload(client):
    return lambda files, query="": Uploading(client, f"/datasets/upload/{query}", files)


def keys():
    return list(Task.objects.order_by("position").values_list("expected_output", flat=True))


def test_nothing_is_imported_before_the_preview_is_confirmed(upload):
    going = upload({"books.csv": GOOD})
    assert "James Joyce" in going.page.text
    assert keys() == []
    assert "Imported 2 tasks as version 1" in going.confirm()
    assert Dataset.published.get().name == "books"
    assert not StoredFile.objects.exists()


def test_a_missing_reference_column_blocks_the_import_until_it_is_named(upload):
    going = upload({"a.csv": "question,novelist\nWho wrote Emma?,Jane Austen\n"})
    assert "No column holds the reference" in going.page.text
    assert "--map" not in going.page.text
    assert "cannot be read yet" in going.confirm()
    going.choose(**{"column-expected_output": "novelist"})
    going.confirm()
    assert keys() == ["Jane Austen"]


def test_of_two_columns_with_one_name_either_can_be_chosen(upload):
    going = upload({"a.csv": "question,answer,answer\nWho wrote Emma?,Jane Austen,Emma\n"})
    assert "Choose the one that holds the reference" in going.page.text
    going.choose(**{"column-expected_output": "answer"})
    going.confirm()
    assert keys() == ["Jane Austen"]


def test_options_can_be_taken_from_several_columns(upload):
    going = upload({"a.csv": "question,left,right,answer\nWhich?,Mars,Venus,Venus\n"})
    going.choose(**{"column-choices": ["left", "right", ""]})
    going.confirm()
    assert (Task.objects.get().choices, keys()) == (["Mars", "Venus"], ["B"])


@pytest.mark.parametrize(("base", "key"), [("0", "B"), ("1", "A"), ("text", "C")])
def test_an_ambiguous_numeric_key_is_asked_about(upload, base, key):
    going = upload({"a.csv": "question,A,B,C,answer\nWhich?,7,8,1,1\n"})
    assert going.page.context["blocked"]
    going.choose(key_base=base)
    going.confirm()
    assert keys() == [key]


def test_the_encoding_can_be_chosen(upload):
    going = upload({"a.csv": "question,answer\nCapital?,Москва\n".encode("cp1251")})
    going.choose(encoding="cp1251")
    going.confirm()
    assert keys() == ["Москва"]


def test_the_sheet_can_be_chosen(upload):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name in ("Old", "New"):
        sheet = book.create_sheet(name)
        sheet.append(["question", "answer"])
        sheet.append(["Which sheet?", name])
    book.save(file)
    going = upload({"a.xlsx": file.getvalue()})
    going.choose(sheet="New")
    going.confirm()
    assert keys() == ["New"]


def test_every_bad_row_is_listed_and_skipping_them_is_a_choice(upload):
    going = upload({"a.csv": GOOD + "".join(f"Question {n}?,\n" for n in range(70))})
    assert all(f"Row {n}<" in going.page.text for n in range(4, 74))
    assert "There are bad rows" in going.confirm()
    assert keys() == []
    going.confirm(skip_bad_rows="on")
    assert keys() == ["Jane Austen", "James Joyce"]


def test_several_files_make_one_version_and_share_a_mapping(upload):
    going = upload({f"{n}.csv": f"question,novelist\nBook {n}?,Author {n}\n" for n in "ab"})
    going.choose(**{"column-expected_output": "novelist"})
    going.confirm(new_dataset="both")
    assert (Dataset.published.get(name="both").version, keys()) == (1, ["Author a", "Author b"])


def test_a_failed_import_leads_back_to_the_preview_with_its_rows(upload):
    dataset = make_dataset([row("1", "")])
    file = "id,question,answer\n1,Another question?,x\n2,New?,y\n"
    going = upload({"a.csv": file}, f"?dataset={dataset.pk}")
    page = going.confirm()
    assert "The import stopped" in page
    assert "Row 2<" in page
    assert keys() == ["Jane Austen"]
    going.confirm(skip_bad_rows="on")
    assert keys() == ["Jane Austen", "y"]


def test_a_new_dataset_cannot_take_the_name_of_another(upload):
    make_dataset([row("1", "")], "books")
    assert "That name is taken" in upload({"books.csv": GOOD}).confirm()


@pytest.mark.parametrize(("body", "why"), [(b"%PDF-1.7", "a PDF document"), (b"", "empty")])
def test_a_file_that_is_no_table_says_so(upload, body, why):
    assert why in upload({"a.csv": body}).page.text


def test_a_large_file_is_previewed_by_the_worker(upload, monkeypatch):
    monkeypatch.setattr(flow, "READ_AT_ONCE", 10)
    going = upload({"a.csv": GOOD})
    assert Upload.objects.get().job.kind == "preview_upload"
    assert "Imported 2 tasks" in going.confirm()


def test_an_upload_past_the_limit_is_refused_and_not_stored(client, monkeypatch):
    monkeypatch.setattr(receiving, "MOST_BYTES", 10)
    answer = client.post("/datasets/upload/", {"files": io.BytesIO(GOOD.encode())})
    assert (answer.status_code, StoredFile.objects.count()) == (400, 0)
    assert "An upload takes up to" in answer.text


def test_an_upload_is_its_owners_alone_who_can_throw_it_away(upload, client, signed_in):
    going = upload({"a.csv": GOOD})
    assert signed_in(person("curator", "other")).get(going.url).status_code == 404
    client.post(f"{going.url}cancel/")
    assert not StoredFile.objects.exists()
    assert "no longer kept" in going.look()


def test_advice_about_command_options_is_kept_off_pages():
    assert (
        for_a_page("No column. They are 'a'. Name it with --map x=Y.") == "No column. They are 'a'."
    )
