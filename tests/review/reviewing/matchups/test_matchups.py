import pytest
from django.core.management import CommandError

from capbench_site.trail.problems import Problems
from review.reporting.proof.claims import Claims
from review.reporting.proof.matchups import check_matchups
from review.reviewing.matchups import preferring, serving
from review.reviewing.matchups.figures import preference_of
from review.reviewing.matchups.models import Matchup, Pair, Place, Preference, Showing
from review.reviewing.matchups.ranking import preference_ranking
from tests.homes import sqlite_pass
from tests.making import change, command, make_run, person, row
from tests.review.reviewing.matchups.making import drawn, imported, runs_of

pytestmark = pytest.mark.django_db


def pick(matchup, by, name):
    """Prefer that run's answer to the next pair, on whichever side it is."""
    shown = serving.next_of(serving.waiting(matchup), by)
    choice = "left" if shown.left.response.startswith(name) else "right"
    return preferring.prefer(matchup=matchup, pair_pk=shown.pair, choice=choice, by=by)


def problems():
    check_matchups(Claims(None), found := Problems())
    return found.as_json()["problems"]


def test_a_draw_is_seeded_and_a_larger_one_goes_on_from_it():
    runs_of(30)
    matchup, ten = drawn(10)
    assert drawn(10, ("new", "old")) == (matchup, ten)
    assert drawn(10, seed=2)[1] != ten != sorted(ten, key=lambda name: int(name[1:]))
    assert command("matchup", "old", "new", "--size", 20)["task_ids"][:10] == drawn(10, seed=2)[1]


def test_failed_calls_and_excluded_tasks_are_not_drawn():
    old, _ = runs_of(4)
    make_run([row("t0", None), row("t1", "x"), row("t2", "x")], name="part", similarity="lexical")
    change(old.dataset, "t1", "set_flag", flag="exclude_from_score", reason="Vague")
    assert drawn(10, ("old", "part"))[1] == ["t2"]
    with pytest.raises(CommandError, match="two different runs"):
        drawn(1, ("old", "old"))


def test_ties_count_as_half_and_equal_answers_tie_whatever_is_said(tmp_path):
    old, new = runs_of(10, equal=[9])
    drawn(10)
    said = dict(
        zip(
            (f"t{n}" for n in range(10)),
            ["new"] * 5 + ["OLD", "old", "Tie", "both bad", "new"],
            strict=True,
        )
    )
    assert imported(tmp_path, said)["preferences"] == 9
    found = preference_of(old, new)
    assert (found["win_rate"], found["judged"], found["finished"]) == (0.65, 10, True)
    assert [found[name] for name in ("wins", "losses", "ties", "equal", "both_bad")] == [
        5,
        2,
        3,
        1,
        1,
    ]
    assert (found["longer"]["share"], found["left"]) == (5 / 7, None)
    swapped = preference_of(new, old)
    assert (swapped["win_rate"], swapped["low"]) == pytest.approx((0.35, 1 - found["high"]))
    assert imported(tmp_path, said)["preferences"] == 0


def test_only_the_finished_start_of_the_sample_counts(tmp_path):
    runs = runs_of(12)
    _, order = drawn(6)
    outside = next(f"t{n}" for n in range(12) if f"t{n}" not in order)
    done = imported(tmp_path, {order[1]: "new", order[4]: "old", outside: "old"})
    assert (done["outside"], done["preference"]) == (1, None)
    imported(tmp_path, {order[0]: "new"})
    found = preference_of(*runs)
    assert (found["win_rate"], found["judged"], found["finished"]) == (1, 2, False)


def test_a_task_counts_once_however_many_rule_on_it(tmp_path):
    runs = runs_of(2)
    imported(tmp_path, {"t0": "new", "t1": "new"})  # every task, so it needs no draw
    imported(tmp_path, {"t0": "old"}, reviewer="bob")
    assert (preference_of(*runs)["win_rate"], preference_of(*runs)["judged"]) == (0.75, 2)


def test_a_bad_file_names_its_rows_and_adds_nothing(tmp_path):
    runs_of(3)
    with pytest.raises(CommandError, match=r"(?s)row 3: better is 'A'. Write old, new.*row 4: 'x'"):
        imported(tmp_path, {"t0": "new", "t1": "A", "x": "tie"})
    assert not Preference.objects.exists()


def test_sides_are_random_stay_as_drawn_and_are_read_back_to_the_right_run(reviewer):
    runs = runs_of(25, equal=[3])
    matchup, _ = drawn(25)
    first = serving.next_of(serving.waiting(matchup), reviewer)
    assert all(serving.show(first.pair, reviewer) == first for _ in range(10))
    assert serving.next_of(serving.waiting(matchup), person("reviewer", "bob")).pair != first.pair
    for _ in range(24):
        pick(matchup, reviewer, "new")
    found = preference_of(*runs)
    assert (found["wins"], found["ties"], found["longer"]["leans"]) == (24, 1, True)
    assert 0 < found["left"]["share"] < 1
    assert not Showing.objects.filter(pair__equal=True).exists()


def test_undo_restores_what_stood_before(reviewer):
    runs = runs_of(1)
    matchup, _ = drawn(1)
    first = pick(matchup, reviewer, "new")
    second = preferring.prefer(matchup=matchup, pair_pk=first.pair_id, choice="tie", by=reviewer)
    for _ in range(2):
        preferring.undo(matchup=matchup, preference_pk=second.pk, by=reviewer)
        assert preference_of(*runs)["win_rate"] == 1
    preferring.undo(matchup=matchup, preference_pk=first.pk, by=reviewer)
    assert (preference_of(*runs), len(serving.waiting(matchup)), problems()) == (None, 1, [])


def test_the_screen_names_no_run_and_a_double_submit_counts_once(reviewer, viewer, signed_in):
    for name, answer in [("model-a", "<think>Hm.</think>A Lady"), ("model-b", "<img src=x> Eliot")]:
        make_run([row("t0", answer)], name=name, similarity="lexical")
    matchup, _ = drawn(1, ("model-a", "model-b"))
    client, url = signed_in(reviewer), matchup.get_absolute_url()
    assert signed_in(viewer).get(f"{url}choose/").status_code == 403
    assert (
        client.post(f"{url}prefer/", {"pair": Pair.objects.get().pk, "choice": "left"}).status_code
        == 400
    )
    page = client.get(f"{url}choose/")
    assert "A Lady" in page.text
    assert not any(text in page.text for text in ("model-a", "model-b", "Hm.", "<img src=x"))
    given = {"pair": page.context["shown"].pair, "choice": "left", "token": page.context["token"]}
    assert all("Every pair has" in client.post(f"{url}prefer/", given).text for _ in range(2))
    assert Preference.objects.count() == 1
    assert "finished" in client.get("/matchups/").text


def test_the_export_imports_again(curator, signed_in, tmp_path):
    runs_of(3)
    matchup, _ = drawn(3)
    pick(matchup, curator, "new")
    imported(tmp_path, {"t0": "both bad", "t1": "old", "t2": "tie"})
    download = signed_in(curator).get(f"{matchup.get_absolute_url()}export/")
    lines = download.getvalue().decode().splitlines()
    (file := tmp_path / "ada.csv").write_text("\n".join(x for x in lines if "curator" not in x))
    again = command("import_preferences", file, "--runs", "old", "new", "--reviewer", "ada")
    assert (len(lines), again["preferences"], again["unchanged"]) == (5, 0, 3)


@pytest.mark.parametrize(
    "tamper",
    [
        lambda: Preference.objects.update(better="first"),
        lambda: Preference.objects.all().delete(),
        lambda: Pair.objects.update(equal=True),
        lambda: Place.objects.filter(position=0).delete(),
        lambda: Matchup.objects.all().delete(),
    ],
)
def test_an_edit_behind_the_trails_back_is_found(tamper, tmp_path):
    runs_of(2)
    imported(tmp_path, {"t0": "new", "t1": "new"})
    assert problems() == []
    tamper()
    assert problems()


@sqlite_pass
@pytest.mark.django_db(transaction=True)
def test_a_matchup_is_erased_with_either_run(tmp_path):
    runs_of(2)
    imported(tmp_path, {"t0": "new", "t1": "new"})
    command("erase", "--run", "new", "--yes")
    assert [model.objects.count() for model in (Matchup, Pair, Preference)] == [0, 0, 0]
    assert problems() == []


def test_runs_that_never_met_are_ranked_through_those_that_did(tmp_path):
    runs = runs_of(20, names=("low", "top", "mid", "alone"))
    for better, worse in [("top", "mid"), ("mid", "low")]:
        assert preference_ranking(runs) == []
        said = {f"t{n}": better if n % 4 else worse for n in range(20)}
        imported(tmp_path, said, runs=(better, worse))
    top, mid, low = ranking = preference_ranking(runs)
    assert [line["run"] for line in ranking] == ["top", "mid", "low"]
    odds = [line["win_rate"] / (1 - line["win_rate"]) for line in ranking]
    assert odds[0] / odds[1] == pytest.approx((15 + 1) / (5 + 1))
    assert low["high"] < 0.5 < top["low"] < top["win_rate"] < top["high"]
    assert (mid["judged"], top["judged"]) == (40, 20)
