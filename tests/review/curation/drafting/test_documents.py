import pytest

from capbench_site.core.errors import UserError
from review.curation.drafting.documents import PART, parts_of
from tests.review.curation.drafting.making import write_pdf

TEXT = "Le café de Zoë ouvre à sept heures.\n\nIl ferme très tôt en été."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "a").write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    assert [part.text for part in parts_of(tmp_path / "a", "a.txt")] == [TEXT]


def test_markdown_is_read_without_its_markup(tmp_path):
    marked = (
        "---\ntitle: x\n---\nThe **Velm** [ferry](velm.html) ![a](b.png)takes 2 * 3 * 4.<!-- x -->"
    )
    (tmp_path / "a").write_text(marked)
    assert parts_of(tmp_path / "a", "a.md")[0].text == "The Velm ferry takes 2 * 3 * 4."


@pytest.mark.parametrize("piece", ["A sentence ends here. ", "word ", "字"])
def test_a_long_text_is_split_with_nothing_lost(tmp_path, piece):
    (tmp_path / "a").write_text(piece * 4000, encoding="utf-8")
    texts = [part.text for part in parts_of(tmp_path / "a", "a.txt")]
    assert all(len(text) <= PART and text.endswith(piece.strip()) for text in texts)
    assert sum(text.count(piece.strip()) for text in texts) == 4000


def test_a_pdf_is_read_by_page(tmp_path):
    parts = parts_of(write_pdf(tmp_path / "a", "One.", "", "Three."), "a.pdf")
    assert [(part.place, part.text) for part in parts] == [("page 1", "One."), ("page 3", "Three.")]


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (lambda path: path.write_bytes(b""), "holds no text"),
        (lambda path: write_pdf(path, ""), "scan"),
        (lambda path: write_pdf(path, "Text.", password="secret"), "password"),
        (lambda path: path.write_bytes(b"%PDF-1.7\n1 0 obj"), "cannot be read as a PDF"),
        (lambda path: path.write_bytes(b"PK\x03\x04word/document.xml"), "Bring a PDF"),
        (lambda path: path.write_bytes(bytes(range(256)) * 9), "Bring a PDF"),
        (lambda path: path.write_text("a" * 5_000_001), "Split it"),
    ],
)
def test_a_document_that_cannot_be_used_is_refused_by_name(tmp_path, write, words):
    write(tmp_path / "a")
    with pytest.raises(UserError, match=rf"^guide\.pdf .*{words}"):
        parts_of(tmp_path / "a", "guide.pdf")


def test_a_pdf_that_is_encrypted_but_needs_no_password_is_read(tmp_path):
    (part,) = parts_of(write_pdf(tmp_path / "a", "Not for printing.", password=""), "a.pdf")
    assert part.text == "Not for printing."
