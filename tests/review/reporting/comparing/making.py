from tests.making import choice_row, make_run


def run_of(marks, name, **options):
    """One task a mark: + is right, - wrong, ? unscored, and a space not asked."""
    answers = {"+": "B", "-": "A", "?": None}
    rows = [
        choice_row(f"t{n}", answers[mark], category="early" if n < 10 else "late")
        for n, mark in enumerate(marks)
        if mark != " "
    ]
    return make_run(rows, name=name, **options)
