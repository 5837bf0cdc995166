from tests.review.api.calling import Api, refusal
from tests.review.reviewing.matchups.making import runs_of


def test_a_script_draws_a_matchup_and_a_reviewer_rules_on_it(api, reviewer):
    old, new = runs_of(3)
    matchup = api.post("matchups/", runs=[new.pk, old.pk], size=2, seed=7)
    assert (matchup["candidate"], matchup["left"], matchup["preference"]) == (new.pk, 2, None)
    address, desk = f"matchups/{matchup['id']}/", Api(reviewer)
    while pair := desk.post(f"{address}next/")["pair"]:
        choice = "left" if pair["left"]["response"].startswith("new") else "right"
        made = desk.post(f"{address}preferences/", pair=pair["id"], choice=choice)
    assert api.get(address)["preference"]["win_rate"] == 1
    undo = f"{address}preferences/{made['id']}/undo/"
    assert refusal(api.send("post", undo, {}))[1] == "You can undo only a preference of your own."
    desk.post(undo)
    (standing,) = api.all(f"{address}preferences/")
    assert (standing["better"], standing["by"]) == ("new", "reviewer")
    assert standing["task_id"] == api.get(f"{address}sample/")["task_ids"][0]
    assert desk.send("get", f"{address}preferences/").status_code == 403
    assert [found["id"] for found in api.all("matchups/", run=old.pk)] == [matchup["id"]]
