"""A quiz whose answers a loopback model can know: the answer to task N is N doubled."""

import re

from tests.making import command, make_dataset


def tasks(count):
    return [
        {"task_id": f"t{n}", "input_text": f"What is twice {n}?", "expected_output": str(2 * n)}
        for n in range(count)
    ]


def make_quiz(count=6):
    return make_dataset(tasks(count))


def number_in(request):
    return int(re.search(r"twice (\d+)", request.prompt)[1])


def rightly(request):
    return str(2 * number_in(request))


def run_model(*more, name="first", model="test-model"):
    return command("run_model", "quiz", "--name", name, "--model", model, *more)
