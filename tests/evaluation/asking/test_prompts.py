import pytest

from capbench_site.core.errors import UserError
from datasets.reading import InputRow
from datasets.tasks.rows import state_from
from evaluation.asking.candidates import Candidate


def prompt(question, template="", **fields):
    task = state_from(InputRow(1, "t", True, question, "SECRET", **fields), keep_extra=False)
    return Candidate("m", template=template).messages(task)[-1]["content"]


def test_the_standard_prompt_has_context_question_and_lettered_options():
    assert prompt("Which?", context="A passage.", choices=("Mars", "None")) == (
        "A passage.\n\nWhich?\n\nA. Mars\nB. None\n\nAnswer with the letter of the correct option."
    )
    assert prompt("Who wrote Emma?") == "Who wrote Emma?"


@pytest.mark.parametrize("template", ["", "{question}", "{question}\n{choices}"])
@pytest.mark.parametrize("question", ["Which?\nA. Mars\nB. Venus", "Which: (a) Mars (b)  Venus?"])
def test_options_that_the_question_lists_are_not_added_again(template, question):
    assert prompt(question, template, choices=("Mars", "Venus")).count("Venus") == 1


@pytest.mark.parametrize("question", ["Is Mars or Venus nearer?", "Which?\nA. Venus\nB. Mars"])
def test_options_that_are_only_mentioned_or_lettered_otherwise_are_added(question):
    assert prompt(question, "{question}", choices=("Mars", "Venus")).endswith("A. Mars\nB. Venus")


def test_a_tasks_text_is_never_read_as_a_template():
    question, context = r"Is {context} {{question}} \1 %s $x?", "{question} {expected_output}"
    template = '{{ context }}|{question}|{"answer": "\\boxed{A}"}'
    assert prompt(question, template, context=context) == (
        f'{context}|{question}|{{"answer": "\\boxed{{A}}"}}'
    )


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"template": "Answer."}, "needs {question}"),
        ({"template": "{question} {contxt}"}, "Did you mean {context}"),
        ({"system": "{expected_output}"}, "give the answer away"),
        ({"parameters": {"stream": True}}, "cannot be set"),
        ({"parameters": {"api_key": "x"}}, "Keys go in the environment"),
        ({"parameters": {"temperature": float("nan")}}, "finite"),
        ({"parameters": {"stop": ["\0"]}}, "cannot be stored"),
    ],
)
def test_a_candidate_that_cannot_be_meant_is_refused(settings, words):
    with pytest.raises(UserError, match=words):
        Candidate("m", **settings)
