import pytest

CITIES = ["Paris", "Rome", "Oslo", "Bern"]


def tasks(keys, choices=CITIES, **more):
    return [
        {"question": f"Q{n}", "choices": choices, "answer": k, **more} for n, k in enumerate(keys)
    ]


def keys_of(reading):
    return [row.expected_output for row in reading]


@pytest.mark.parametrize(
    "key", ["B", "b", " B ", "(B)", "B.", "b)", "Option B", "B. Rome", "Rome", "rome.", ["B"]]
)
def test_a_key_becomes_its_letter(read, key):
    (row,) = read(tasks([key]))
    assert (row.expected_output, row.references, row.choices) == ("B", ("B",), tuple(CITIES))


@pytest.mark.parametrize(
    ("keys", "letters"), [([1, 2, 0], "BCA"), ([1, 2, 4], "ABD"), (["1.0", "0E+00"], "BA")]
)
def test_the_whole_file_shows_how_keys_count(read, keys, letters):
    reading = read(tasks(keys))
    assert keys_of(reading) == list(letters)
    assert any("count the options from" in note for note in reading.notes)


@pytest.mark.parametrize("keys", [[1, 2, 3], [0, 4, 1]])
def test_keys_that_could_count_either_way_are_asked_about(read, refusal, keys):
    assert "--key-base 0 or --key-base 1" in refusal(tasks(keys))
    assert "B" in keys_of(read(tasks(keys), key_base=0))
    assert "A" in keys_of(read(tasks(keys), key_base=1))


def test_hugging_faces_mmlu_counts_from_zero(read):
    (row,) = read(tasks([1], subject="anatomy"))
    assert (row.expected_output, row.subcategory) == ("B", "anatomy")


def test_a_number_among_numeric_options_follows_the_other_rows(read, refusal):
    doubtful = tasks(["2"], ["1", "2", "3", "4"])
    assert keys_of(read(doubtful + tasks([0, 3]))) == ["C", "A", "D"]
    assert keys_of(read(doubtful + tasks(["Oslo"]))) == ["B", "C"]
    assert keys_of(read(doubtful + tasks(["56"], ["54", "56"]))) == ["B", "B"]
    assert "--key-base text" in refusal(doubtful)
    assert keys_of(read(doubtful, keys_as_text=True)) == ["B"]


def test_a_letter_among_lettered_options_follows_the_other_rows(read):
    blood = tasks(["A"], ["O", "B", "A", "AB"])
    assert keys_of(read(blood + tasks(["D"])))[0] == "A"
    assert keys_of(read(blood + tasks(["Oslo"])))[0] == "C"


def test_an_initial_is_not_a_letter(read):
    assert keys_of(read(tasks(["C. S. Lewis"], ["C. S. Lewis", "Tolkien", "Pullman"]))) == ["A"]


def test_a_faulty_key_stays_for_lint_but_a_misread_column_is_refused(read, refusal):
    assert keys_of(read(tasks(["A", "B", "F", "Lima", "C"]))) == ["A", "B", "F", "Lima", "C"]
    assert "row 1: the key 'easy' is none of the options" in refusal(tasks(["easy"] * 6))


def test_responses_are_not_refused_over_their_keys(read):
    assert len(read(tasks([1, 2], response="B"), "responses")) == 2


@pytest.mark.parametrize(
    "cell",
    [
        '["Paris", "Rome", "Oslo"]',
        "['Paris', \"Rome\", 'Oslo',]",
        "['Paris' 'Rome'\n 'Oslo']",
        "[’Paris’, ‘Rome’, “Oslo”]",
        "{'text': array(['Paris', 'Rome', 'Oslo'], dtype=object), 'label': array(['A', 'B', 'C'])}",
        {"C": "Oslo", "A": "Paris", "B": "Rome"},
        [
            {"label": "A", "text": "Paris"},
            {"label": "B", "text": "Rome"},
            {"label": "C", "text": "Oslo"},
        ],
        ["A. Paris", "B. Rome", "C. Oslo"],
        "A) Paris B) Rome C) Oslo",
        "Paris | Rome | Oslo",
        "Paris\nRome\nOslo",
        "[Paris, Rome, Oslo]",
    ],
)
def test_options_in_any_spelling(read, cell):
    (row,) = read(tasks(["B"], cell))
    assert (row.choices, row.expected_output) == (("Paris", "Rome", "Oslo"), "B")


@pytest.mark.parametrize(
    "header", ["A,B,C,D", "Option A,Option B,Option C,Option D", "choice1,choice2,choice3,choice4"]
)
def test_options_in_columns_keep_their_letters(read, header):
    reading = read(f"question,{header},answer\nQ1,None,x,y,,A\nQ2,p,,r,s,C\nQ3,,,,,Paris\n")
    assert [row.choices for row in reading] == [("None", "x", "y"), ("p", "", "r", "s"), ()]


def test_a_key_may_name_its_column(read):
    assert keys_of(read("question,option1,option2,answer\nQ,x,y,option2\n")) == ["B"]


def test_options_numbered_in_the_question_are_lettered(read):
    (row,) = read("question,AnswerKey\nWhich is soft? (1) rock (2) clay (3) iron,2\n")
    assert (row.choices, row.expected_output) == (("rock", "clay", "iron"), "B")


def test_a_broken_list_of_options_is_a_bad_row(refusal):
    assert "row 1: the options" in refusal(tasks(["A"], "['Paris', 'Rome"))


@pytest.mark.parametrize(
    "question",
    [
        "Capital of Italy?\nA. Paris\nB. Rome\nC. Oslo",
        "Capital of Italy?\n\n(a) Paris\n(b) Rome\n(c) Oslo\n\nAnswer with one letter.",
        "Capital of Italy? (A) Paris (B) Rome (C) Oslo",
        "Capital of Italy? A) Paris, B) Rome, C) Oslo\nAnswer:",
        "Of Peru?\nA. Lima\nB. Quito\nAnswer: A\n\nOf Italy?\nA. Paris\nB. Rome\nC. Oslo\nAnswer:",
    ],
)
def test_options_written_in_the_question_are_found_and_left_there(read, question):
    (row,) = read([{"question": question, "answer": "B"}])
    assert (row.input_text, row.choices) == (question, ("Paris", "Rome", "Oslo"))


@pytest.mark.parametrize(
    ("question", "answer"),
    [("Steps:\nA. Mix\nB. Bake\nHow many steps?", "2"), ("Who met A. Smith and B. Jones?", "Ann")],
)
def test_a_lettered_passage_is_not_taken_for_options(read, question, answer):
    (row,) = read([{"question": question, "answer": answer}])
    assert (row.choices, row.expected_output) == ((), answer)
