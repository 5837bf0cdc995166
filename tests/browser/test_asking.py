from playwright.sync_api import expect

from tests.browser.driving import assert_accessible
from tests.evaluation.asking.quiz import make_quiz, rightly
from tests.llm_server import llm  # noqa: F401


def test_an_administrator_adds_an_endpoint_tries_a_model_and_runs_it(
    page_of,
    administrator,
    llm,  # noqa: F811
    monkeypatch,
):
    monkeypatch.setenv("CAPBENCH_SIMILARITY", "lexical")
    llm.answer = rightly
    dataset = make_quiz(4)
    page = page_of(administrator)

    page.goto("/datasets/catalogue/")
    assert_accessible(page)

    page.goto("/endpoints/")
    page.get_by_label("Name", exact=True).fill("lab")
    page.get_by_label("Base URL").fill(llm.url)
    page.get_by_role("button", name="Add").click()
    page.get_by_role("button", name="Try lab").click()
    expect(page.get_by_role("status")).to_contain_text("lists test-model")
    assert_accessible(page)

    page.goto(f"/runs/ask/?dataset={dataset.pk}")
    page.get_by_label("Name of the run").fill("first")
    page.get_by_label("Sample size").fill("3")
    page.get_by_label("Endpoint").select_option("lab")
    page.get_by_label("Model", exact=True).fill("test-modle")
    page.get_by_label("Template").fill('Say "it".\n{question}')
    assert_accessible(page)
    page.get_by_role("button", name="Check before asking").click()
    expect(page.get_by_role("status")).to_contain_text("does not list test-modle")
    page.get_by_role("button", name="Change the settings").click()
    page.get_by_label("Model", exact=True).fill("test-model")
    page.get_by_role("button", name="Check before asking").click()
    expect(page.get_by_role("status")).to_contain_text("lists test-model")
    assert_accessible(page)
    assert llm.requests == []

    page.get_by_role("button", name="Try one task first").click()
    expect(page.get_by_role("region", name="Replies")).to_contain_text("What is twice")
    assert_accessible(page)
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_text("test-model was asked, and is scored.")).to_be_visible()
    assert len(llm.requests) == 3
    assert llm.requests[-1].prompt.startswith('Say "it".\nWhat is twice')
