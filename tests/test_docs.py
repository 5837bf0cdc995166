import re

from tests.shared import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
_CODE, _LINK = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL), re.compile(r"\]\((?!\w+:)([^)\s]+)\)")


def links_of(page):
    for link in _LINK.findall(_CODE.sub("", page.read_text(encoding="utf-8"))):
        path, _, heading = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, heading


def headings_of(page):
    found = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in found}


def test_every_link_in_the_manual_leads_somewhere():
    broken = [
        f"{page.relative_to(ROOT)}: {link}"
        for page in PAGES
        for link, target, heading in links_of(page)
        if not target.exists() or (heading and heading not in headings_of(target))
    ]
    assert not broken, "\n".join(broken)


def test_the_index_lists_every_page():
    listed = {target for _, target, _ in links_of(ROOT / "docs/README.md")}
    assert [page.name for page in PAGES if page not in listed and page.name != "README.md"] == []
