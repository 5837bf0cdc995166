"""From a profile's assessment to the whole score: verdict, priority, flags and explanation."""

from collections.abc import Collection, Iterable
from typing import Any

from .comparison import Comparison
from .flags import FLAGS
from .flags.base import Flag, Outcome, shortened
from .matching.match import Match
from .matching.terms import is_number
from .profiles import PROFILES
from .profiles.base import Assessment, Profile
from .types import NO_REFERENCE, SUREST, Score

_UNKNOWN, _DECLINED = 0.5, 0.6  # an open task's priority, where passages cannot tell


def conclude(comparison: Comparison, profile: Profile, found: Assessment, encoder: str) -> Score:
    metrics = {**comparison.metrics, **found.metrics}
    if found.score is None:
        explanation = {**_explanation(comparison, found.notes), **found.details}
        return Score(profile.name, None, None, None, 0.0, metrics, explanation=explanation)
    outcome = _outcome(comparison, profile, round(found.score, 6), found.p_correct)
    reasons = _reasons(outcome, FLAGS.values())
    explanation = {
        **_explanation(comparison, [*found.notes, *_notes(outcome)]),
        "reference": shortened(_reference(comparison)),
        "read": found.read or _read(comparison),
        "encoder": encoder if profile.needs_encoder else None,
        "threshold": outcome.pass_mark,
        "flags": reasons,
        **found.details,
    }
    if comparison.is_passage and found.p_correct is None:
        explanation["uncalibrated"] = True
    return Score(
        profile=profile.name,
        score=outcome.score,
        passed=outcome.passed,
        p_correct=outcome.p_correct,
        priority=outcome.priority,
        metrics=metrics,
        option=found.option,
        flags=tuple(reasons),
        explanation=explanation,
    )


def conclude_open(comparison: Comparison) -> Score:
    """With no reference there is no verdict, and `priority` is the chance of a wrong answer."""
    chance: float | None = None
    priority = _DECLINED if comparison.declines else _UNKNOWN
    if not comparison.answer.tokens:
        chance, priority = round(1 - SUREST, 4), SUREST
    elif comparison.grounded and comparison.grounded.claims:
        chance, priority = comparison.p_correct, round(1 - comparison.p_correct, 4)
    outcome = Outcome(comparison, NO_REFERENCE, 0.0, 0.0, False, 1 - priority, priority)
    reasons = _reasons(outcome, [flag for flag in FLAGS.values() if flag.on_open_tasks])
    explanation = _explanation(comparison, ["The task has no reference."]) | {"flags": reasons}
    metrics, flags = comparison.metrics, tuple(reasons)
    return Score(NO_REFERENCE, None, None, chance, priority, metrics, None, flags, explanation)


def _explanation(comparison: Comparison, notes: Iterable[str]) -> dict[str, Any]:
    found: dict[str, Any] = {"reference": "", "read": "", "encoder": None, "threshold": None}
    found |= {"flags": {}, "notes": list(notes)}
    if comparison.was_read:
        found["meaning"] = comparison.meaning
    elif missing := comparison.config.meaning_missing:
        found["meaning"] = "off"
        found["notes"].append(f"It was scored by words alone: {missing} could not be had.")
    if comparison.points is not None:
        found["points"] = comparison.points
    if comparison.grounded:
        found["grounding"] = comparison.grounded.sentences
    return found


def _outcome(
    comparison: Comparison, profile: Profile, score: float, chance: float | None
) -> Outcome:
    threshold = comparison.config.threshold
    mark = profile.pass_mark if threshold is None or profile.binary else threshold
    passed = comparison.accepted or (score >= mark and not _is_barred(comparison))
    if chance is None or comparison.accepted or comparison.is_known_wrong:
        chance = comparison.p_correct
    chance = round(chance, 4)
    priority = round(1 - chance if passed else chance, 4)
    return Outcome(comparison, profile.name, score, mark, passed, chance, priority)


def _is_barred(comparison: Comparison) -> bool:
    return comparison.is_no_answer or comparison.is_known_wrong or _lacks_recall(comparison)


def _lacks_recall(comparison: Comparison) -> bool:
    least = comparison.config.min_recall
    if least is None or comparison.choices or comparison.accepted:
        return False
    return comparison.metric("recall_over_words") < least


def _reasons(outcome: Outcome, flags: Collection[Flag]) -> dict[str, str]:
    usual = (flag for flag in flags if not flag.last_resort)
    last = (flag for flag in flags if flag.last_resort)
    return _raised(outcome, usual) or _raised(outcome, last)


def _raised(outcome: Outcome, flags: Iterable[Flag]) -> dict[str, str]:
    return {flag.name: reason for flag in flags if (reason := flag.check(outcome))}


def _reference(comparison: Comparison) -> str:
    if comparison.keys and not comparison.accepted:
        keys, option = comparison.keys, comparison.pick.option
        at = keys.index(option) if option in keys else 0
        return f"{keys[at]}. {comparison.options[at]}".rstrip(". ")
    if comparison.exact or not comparison.answer.tokens:
        return (comparison.exact or comparison.references[0]).raw
    decided_on = comparison.ruling.reference if comparison.ruling else comparison.read_against
    return decided_on or comparison.match.source.raw


def _read(comparison: Comparison) -> str:
    """Where the reference is a number, the number that the answer was taken to give."""
    if comparison.ruling:
        return comparison.ruling.read
    if comparison.keys or not comparison.answer.tokens:
        return ""
    if exact := comparison.exact:
        is_figure = len(exact.tokens) == 1 and is_number(exact.tokens[0])
        return f"The number {exact.normal}" if is_figure else ""
    match = comparison.match
    if len(match.terms.numbers) != 1 or len(match.content) > 2:
        return ""
    given = _numbers_given(match, agrees=not comparison.conflict)
    return f"The number{'s' * (len(given) > 1)} {', '.join(given[-5:])}" if given else "No number"


def _numbers_given(match: Match, *, agrees: bool) -> list[str]:
    read, wanted = match.answer.terms, match.terms.keys[match.terms.numbers[0]]
    given = list(dict.fromkeys(read.keys[at] for at in read.numbers))
    if agrees and wanted in given:
        return [wanted]
    return [key for key in given if key == wanted or key not in match.answer.asked] or given


def _notes(outcome: Outcome) -> list[str]:
    comparison, notes = outcome.comparison, []
    named = comparison.case.profile
    if named and named not in PROFILES and comparison.config.profile == "source_preserved":
        notes.append(f"The task names the profile “{shortened(named)}”, which does not exist.")
    if (wrong := comparison.known_wrong) and comparison.is_known_wrong:
        how = "equals" if comparison.equals_wrong else "is closest to"
        notes.append(f"It {how} the known wrong answer “{shortened(wrong.raw)}”.")
    if _lacks_recall(comparison):
        notes.append(
            f"Its word recall is under the least accepted, {comparison.config.min_recall}."
        )
    if comparison.accepted and outcome.score < outcome.pass_mark:
        notes.append("It passes because it equals an accepted answer.")
    return notes
