from tests.making import choice_row, make_run, row, run_jobs, verdict


def test_the_list_says_what_to_do_when_empty_and_shows_rates_when_not(signed_in, viewer):
    client = signed_in(viewer)
    assert "No runs yet" in client.get("/").text
    make_run([choice_row("a", "B"), choice_row("b", "C")], name="<b>bold</b>")
    page = client.get("/").text
    assert "&lt;b&gt;bold&lt;/b&gt;" in page
    assert "50.0%" in page


def test_a_curator_scores_a_run_again_from_its_page(signed_in, curator):
    run = make_run([row("a", "That novel was written by Jane Austen, long ago.")])
    client = signed_in(curator)
    form = {"profile": "short_answer_qa", "similarity": "lexical", "version": 1}
    refused = client.post(f"/runs/{run.pk}/rescore/", form | {"threshold": 7})
    assert "less than or equal to 1" in refused.text
    job_page = client.post(f"/runs/{run.pk}/rescore/", form).url
    run_jobs()
    assert client.get(job_page).url == run.get_absolute_url()
    assert verdict(run, "a").passed is False
    assert "Earlier scores" in client.get(verdict(run, "a").result.get_absolute_url()).text
