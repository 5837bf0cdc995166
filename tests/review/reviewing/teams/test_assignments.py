from collections import Counter

import pytest

from capbench_site.accounts.membership import set_active
from capbench_site.core.errors import UserError
from review.reviewing.queue.assignments import assign
from review.reviewing.queue.progress import progress_of
from review.reviewing.queue.scope import Scope
from review.reviewing.teams import workloads
from review.reviewing.teams.workloads import work_on
from tests.making import decide, make_run, person, row
from tests.review.reviewing.queue.making import ask_for, ids, take, work_through, wrong_run


@pytest.fixture
def team(db):
    return [person("reviewer", name) for name in ("one", "two", "three")]


@pytest.mark.parametrize("reviews", [1, 2, 3])
def test_a_split_is_even_and_gives_each_case_its_reviews(team, reviewer, reviews):
    run = wrong_run(6)
    ask_for(run, reviews)
    assign(run=run, people=team, by=None)
    assert take(reviewer) is None
    assert [line.left for line in work_on(run).people] == [2 * reviews] * 3
    shares = [ids(work_through(member)) for member in team]
    assert [len(share) for share in shares] == [2 * reviews] * 3
    assert set(Counter(task for share in shares for task in share).values()) == {reviews}
    assert progress_of(Scope()).left == 0


def test_the_newer_assignment_holds_and_other_runs_stay_open(team):
    run = wrong_run(4)
    wrong_run(1, dataset="other")
    assign(run=run, people=team[:1], by=None)
    assign(run=run, people=team[1:2], category="odd", by=None)
    assert ids(work_through(team[0], mine=True)) == ["t0", "t2"]
    assert take(team[2], mine=True) is None
    assert ids(work_through(team[2])) == ["t0"]
    assert ids(work_through(team[1])) == ["t1", "t3"]


def test_the_share_of_someone_deactivated_goes_to_the_rest(team):
    assign(run=wrong_run(4), people=team[:2], by=None)
    set_active(person=team[0], active=False, by=None)
    assert len(work_through(team[1])) == 4


def test_reviews_that_too_small_a_team_cannot_give_are_open_to_anyone(team):
    run = wrong_run(2)
    ask_for(run, 2)
    assign(run=run, people=team[:1], by=None)
    assert [len(work_through(team[i])) for i in (1, 0, 1)] == [0, 2, 2]


def test_a_viewer_cannot_be_given_cases(viewer):
    with pytest.raises(UserError, match="cannot review"):
        assign(run=wrong_run(1), people=[viewer], by=None)


def test_pace_is_a_median_and_gives_the_time_left(reviewer, monkeypatch):
    run = wrong_run(15)
    assign(run=run, people=[reviewer], by=None)
    for task, seconds in enumerate([10, 20, 3000]):
        decide(reviewer, run, f"t{task}", "correct", seconds=seconds)
    [line] = work_on(run).people
    assert (line.decided, line.an_hour, line.left, line.minutes_left) == (3, 180, 12, 4)
    monkeypatch.setattr(workloads, "MOST_COUNTED", 5)
    assert (work_on(run).estimated, work_on(run).people[0].left) == (True, 12)


def test_a_curator_assigns_and_unassigns_on_the_team_page(team, curator, signed_in):
    run, client = wrong_run(2), signed_in(curator)
    url, sent = f"/runs/{run.pk}/team/assign/", {"people": team[0].pk, "category": "even"}
    assert signed_in(team[0]).post(url, sent).status_code == 403
    assert "Choose at least one person" in client.post(url).text
    assert "1 waiting case is open to anyone" in client.post(url, sent, follow=True).text
    assert ids(work_through(team[1])) == ["t1"]
    client.post(f"/assignments/{run.assignments.get().pk}/end/")
    assert ids(work_through(team[1])) == ["t0"]


def test_a_split_is_even_among_the_cases_that_wait_whichever_those_are(team):
    rows = [row(f"t{i}", "Miss Bronte" if i % 2 or i > 22 else "Jane Austen") for i in range(26)]
    run = make_run(rows, similarity="lexical")
    assign(run=run, people=team[:2], by=None)
    assert [progress_of(Scope(mine=True), member).left for member in team] == [7, 7, 0]
    assert [len(work_through(member, mine=True)) for member in team] == [7, 7, 0]
