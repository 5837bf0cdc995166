import re

import pytest

from tests.shared import ROOT

INLINE = re.compile(
    r"""<script(?![^>]*\s(src=|type="application/json"))|<style|javascript:"""
    r"""|[\s}](style|on[a-z]+|hx-on[\w:-]*)\s*=\s*["']|hx-(vals|headers)=["']js:"""
    r"""|<(script|link|img|iframe)\b[^>]*(src|href)=["'](https?:)?//""",
    re.IGNORECASE,
)


@pytest.mark.parametrize(
    "markup",
    [
        "<script>go()</script>",
        '<a {% if x %}onclick="go()"{% endif %}>',
        '<a href="javascript:go()">',
        '<p hx-on::after-swap="go()">',
        '<p style="color: red">',
        '<script src="https://example.com/a.js">',
    ],
)
def test_the_pattern_knows_each_kind(markup):
    assert INLINE.search(markup)


def test_no_template_has_inline_or_foreign_script_or_style():
    templates = list((ROOT / "templates").rglob("*.html"))
    found = {
        path.relative_to(ROOT).as_posix(): matches
        for path in templates
        if (matches := [one[0] for one in INLINE.finditer(path.read_text(encoding="utf-8"))])
    }
    assert len(templates) > 50
    assert found == {}


def test_the_policy_allows_this_server_alone(db, client):
    policy = client.get("/sign-in/")["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert not re.search(r"unsafe|\*|http", policy)
