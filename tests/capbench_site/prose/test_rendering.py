import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from capbench_site.web.prose import markdown, showing
from capbench_site.web.prose.direction import direction_of
from capbench_site.web.prose.highlights import Highlight, as_source
from capbench_site.web.prose.showing import rendered
from tests.making import read_jsonl
from tests.shared import shared

ANSWER = """## Plans

The **Pro** plan 😀 costs $5 and `a | b` costs $10, see [the list](https://example.com/a_(b)).

| Plan | Seats |
|---|--:|
| Pro \\| Max | 12 |

3. First, with $x^2$
   and more
7. Second

   ```python
   def area(r):
       return 3.14 * r ** 2  # roughly
   ```

> Quoted
> twice

\\[
\\frac{a}{b} = 50%
\\]
"""


class Page(HTMLParser):
    """What a browser would make of it."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.runs, self.marked = set(), set(), [], ""
        self._open = []
        self.feed(re.sub(r"\r\n?", "\n", html))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.add(tag)
        self.attributes |= set(attributes)
        run = "data-at" in attributes and "data-to" not in attributes
        self._open += [] if tag == "hr" else ["run" if run else tag]
        self.runs += [[int(attributes["data-at"]), ""]] if run else []

    def handle_endtag(self, tag):
        assert self._open.pop() in (tag, "run")

    def handle_data(self, data):
        if "run" in self._open:
            self.runs[-1][1] += data
        self.marked += data if "mark" in self._open else ""


def assert_in_place(html, stored):
    for at, text in Page(html).runs:
        assert stored[at : at + len(text)].replace("\r", "\n") == text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_answer_is_rendered_and_every_run_knows_its_place_in_the_stored_text(line_end):
    text = ANSWER.replace("\n", line_end)
    html = rendered(text, offset=3)
    assert Page(html).tags >= {"strong", "table", "pre", "blockquote", "msup", "mfrac", "a"}
    assert html.count("<math") == 2
    for part in ('class="keyword">def<', '<li value="7">', "costs $5 and", ">%<"):
        assert part in html
    assert "\n    return" in re.sub("<.*?>", "", html)
    assert_in_place(html, f"...{text}")
    assert_in_place(as_source(text, offset=3), f"...{text}")


def test_highlights_overlap_and_cross_the_markup():
    text = "It is **very old** and $x$ too."
    html = rendered(text, [Highlight(3, 12), Highlight.of(8, 25, class_='a"b')])
    assert Page(html).marked == "is very old and x"
    assert '<mark class="a&quot;b"><mark>very</mark></mark>' in html


@pytest.mark.parametrize(
    "text", ["2*3*4 = 24", "Call __init__ first", "2**3**4", "- 3 * 2", "$5-$10 or 7$"]
)
def test_signs_that_belong_to_the_answer_stay(text):
    assert re.sub("<.*?>", "", rendered(text)) == text


def test_code_with_no_fence_keeps_its_indentation():
    text = "def f(x):\n    if x:\n        return 1"
    assert re.sub("<.*?>", "", rendered(text)) == text


@pytest.mark.parametrize("text", ["| a |\n|---|\n| b | lost |", "> " * 30 + "deep\n"])
def test_where_markdown_would_drop_words_the_source_is_shown(text):
    assert rendered(text) is None


def test_nothing_is_run_or_fetched():
    page = Page(
        rendered(
            "<script>x</script> <img src=x> ![cat](https://example.com/c.png) [a](javascript:x)\n"
            "$\\text{<img src=x>} \\href{https://example.com}{a} \\style{color:red}{b}$\n"
            '```"><img src=x>\n<img src=x>\n```'
        )
    )
    assert not page.tags & {"script", "img"}
    assert not page.attributes & {"src", "style"}
    assert "href" not in Page(rendered("$\\href{https://example.com}{a}$ [a](data:,x)")).attributes


def test_right_to_left_text_keeps_its_direction_after_a_latin_name():
    assert direction_of("Python هي لغة برمجة") == "rtl"
    assert direction_of("كتاب is the word for a book") == "ltr"
    html = rendered("Pythagoras قال إن $a^2$ هو المربع\n\nIn English.")
    assert re.findall('<(\\w+) dir="(\\w+)"', html) == [("p", "rtl"), ("bdi", "ltr"), ("p", "ltr")]


@pytest.mark.parametrize("unit", ["$", "[", "*a ", "\\(", "`", "> ", "|a|\n", "**a** "])
def test_the_parser_never_sees_a_unit_repeated_without_end(unit, monkeypatch):
    monkeypatch.setattr(markdown, "render", None)
    assert showing.prose_of(unit * 100_000).rendered is None
    assert showing.prose_of(unit * (showing.MOST_MARKUP + 1)).rendered is None


PIECES = [
    *"*_`$|>-#[]()!\\\t\r<&",
    "\n",
    "\n\n",
    " ",
    "    ",
    "```",
    "1. ",
    "|-|",
    "ab",
    "é😀",
    "](http://a)",
]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_rendered_in_place_or_left_as_it_is(text):
    if html := rendered(text, [Highlight(2, 9)]):
        assert_in_place(html, text)


def test_real_answers_are_all_rendered_in_place():
    for row in read_jsonl(shared("data/mt-rag/llama-3.1-405b-instruct.jsonl")):
        assert_in_place(markdown.render(row["response"]), row["response"])
