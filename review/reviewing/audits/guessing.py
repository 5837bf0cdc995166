"""What an audit expects of a result before people see it. No Django."""

_UNCALIBRATED = ("long_reference_qa", "answer_correctness")
_JUDGE_ODDS = 10  # how far a judge's ruling moves the odds of a correct answer


def guess_of(p_correct: float | None, profile: str, judge: str | None) -> float:
    """A poor guess makes the interval wider, never wrong."""
    chance = 0.5 if p_correct is None else p_correct
    if profile in _UNCALIBRATED:
        chance = 0.25 + chance / 2
    if judge is None:
        return chance
    if judge == "correct":
        return _raised(chance)
    return 1 - _raised(1 - chance)


def _raised(chance: float) -> float:
    weight = _JUDGE_ODDS * max(chance, 0.1)
    return weight / (weight + 1 - chance)
