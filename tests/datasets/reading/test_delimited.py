import gzip
import io
import zipfile

import pytest

CLEAN = 'id,question,answer\nq1,"Où est né Molière, l’auteur?",Paris\nq2,Size?,Größe\n'
ROWS = [("q1", "Où est né Molière, l’auteur?", "Paris"), ("q2", "Size?", "Größe")]


def seen(reading):
    return [(row.task_id, row.input_text, row.expected_output) for row in reading]


def zipped(name, text):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
        archive.writestr(f"__MACOSX/._{name}", "x")
    return buffer.getvalue()


def separated_by(separator):
    return "".join(separator.join(row) + "\n" for row in [("id", "question", "answer"), *ROWS])


SAVED = {
    **{
        encoding: CLEAN.encode(encoding)
        for encoding in (
            "utf-8-sig",
            "utf-16",
            "utf-16-le",
            "utf-16-be",
            "utf-32",
            "cp1252",
            "mac_roman",
        )
    },
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "semicolons": separated_by(";"),
    "tabs": separated_by("\t"),
    "bars": separated_by("|"),
    "sep line": "sep=;\n" + separated_by(";"),
    "title": "Golden set, March\nSubject,Mixed\n\n" + CLEAN,
    "blank rows": CLEAN.replace("\nq2", "\n,,\n  \n\nq2") + ",,\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "header words": CLEAN.replace("id,question,answer", "Task ID ,QUESTION,Correct Answer"),
    "spaces": 'id, question, answer\nq1, "Où est né Molière, l’auteur?", Paris\nq2, Size?, Größe',
    "fence": f"```csv\n{CLEAN}```\n",
    "two files joined": CLEAN.replace("\nq2", "\n\ufeffid,question,answer\nq2"),
    "markdown": "| id | question | answer |\n|---|:---|---|\n"
    + "".join(f"| {' | '.join(row)} |\n" for row in ROWS),
    "saved as one column": "".join(
        '"' + line.replace('"', '""') + '"\n' for line in CLEAN.splitlines()
    ),
    "labels above": "Subject,Mixed,Topic,Any,Notes,None\n" + CLEAN.replace("id,", "qid,"),
    "remarks in names": CLEAN.replace("question,answer", "Question (FR),Expected answer (short)"),
    "Q and A": CLEAN.replace("question,answer", "Q,A"),
    "end-of-file mark": CLEAN + "\x1a",
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped("set.csv", CLEAN),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, way):
    assert seen(read(SAVED[way])) == ROWS


@pytest.mark.parametrize(
    ("encoding", "question", "answer"),
    [
        ("cp1250", "Która rzeka płynie przez Łódź i Gdańsk?", "Wisła"),
        ("cp1251", "Какой город является столицей России?", "Москва"),
        ("cp932", "日本の首都はどこですか。", "東京です"),
        ("gb18030", "中国的首都是哪一个城市？请你回答这个问题。", "北京"),
        ("cp949", "대한민국의 수도는 어디입니까?", "서울"),
        ("cp1252", "Who said “it’s £5 – or €6”?", "Zoë"),
        ("cp1252", "Boiling point?", "100°C"),
        ("cp1252", "Área de São Paulo em km², informação?", "½"),
        ("cp1250", "Which city is the third largest in Poland?", "Łódź"),
        ("cp1250", "Who wrote the New World symphony?", "Dvořák"),
        ("mac_roman", "Who said “hello”?", "Ann"),
    ],
)
def test_an_old_encoding_is_found_and_named(read, encoding, question, answer):
    reading = read(f'question,answer\n"{question}",{answer}\n'.encode(encoding))
    assert [(r.input_text, r.expected_output) for r in reading] == [(question, answer)]
    assert any("not UTF-8" in note for note in reading.notes)


def test_a_stray_byte_in_utf8_spoils_only_its_row(read, refusal):
    content = CLEAN.encode() + b"q3,Caf\xe9?,yes\n"
    assert "row 4: the byte 0xE9 is not UTF-8" in refusal(content)
    assert seen(read(content, skip_bad_rows=True)) == ROWS


def test_the_users_encoding_is_used_or_refused(read, refusal):
    content = "question,answer\nKde?,Čech\n".encode("cp1250")
    assert seen(read(content, encoding="cp1250"))[0][2] == "Čech"
    assert "row 2: the byte 0xC8 is not UTF-8" in refusal(content, encoding="utf-8")
    assert "an encoding called 'klingon'" in refusal(content, encoding="klingon")


def test_cells_stay_text(read):
    answers = ["NA", "None", "007", "1e5", "TRUE", "null", "nan", "-7", " x ", "'+' sign", "1.50"]
    content = "question,answer\n" + "".join(f"Q{n},{a}\n" for n, a in enumerate(answers))
    assert [row.expected_output for row in read(content)] == answers


def test_every_bad_row_is_named_as_a_spreadsheet_counts_it(read, refusal):
    content = 'question,answer\n"Two\nlines?",a\nNo reference?,\nOne, two?,b\n,c\nFine?,d\n'
    message = refusal(content)
    assert "rows.csv, row 3: the reference is empty." in message
    assert "row 4: it has 3 cells, but the header has 2" in message
    assert "row 5: the question is empty." in message
    reading = read(content, skip_bad_rows=True)
    assert [row.row for row in reading] == [2, 6]
    assert [problem.row for problem in reading.skipped] == [3, 4, 5]


def test_an_open_quote_does_not_swallow_rows_in_silence(refusal):
    message = refusal('question,answer\nA?,a\n"B?,b\nC?,c\n')
    assert "row 3: a quotation mark is left open" in message
    assert "lines 3 to 4" in message


def test_tsv_with_no_quoting_keeps_its_quotation_marks(read):
    reading = read('question\tanswer\n"Emma" is by?\tAusten\nInches?\t5"\n', name="rows.tsv")
    assert [row.input_text for row in reading] == ['"Emma" is by?', "Inches?"]


def test_quotes_escaped_with_a_backslash_are_understood(read):
    assert seen(read('id,question,answer\n1,"Who said \\"no\\"?",Ann\n'))[0][1] == 'Who said "no"?'


def test_a_long_cell_is_taken(read):
    assert len(seen(read(f"question,answer\n{'x' * 1_000_000},a\n"))[0][1]) == 1_000_000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"\n \n", "the file is empty"),
        (b"question,answer\n", "it has no rows"),
        (b"%PDF-1.7 ...", "a PDF document"),
        (bytes(range(256)) * 8, "not"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged or cut short"),
        (zipped("a.csv", CLEAN)[:-30], "damaged or cut short"),
        (gzip.compress(gzip.compress(CLEAN.encode())), "an archive inside an archive"),
        (b"PAR1 and no more", "Parquet file is damaged"),
    ],
    ids=range(9),
)
def test_what_is_no_table_is_refused_with_the_cause(refusal, content, cause):
    assert cause in refusal(content)


def test_a_missing_file_and_a_folder_are_named(refusal, tmp_path):
    assert refusal(tmp_path / "gone.csv") == "gone.csv: there is no such file."
    assert "is a folder" in refusal(tmp_path)
