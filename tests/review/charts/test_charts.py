from xml.etree import ElementTree

import pytest

from review.charts import Bar, Bin, Part, Point, bars, histogram, line, stacked

HOSTILE = '"><script>alert(1)</script>'


def shapes(chart, css):
    found = ElementTree.fromstring(chart).iter()
    return [shape for shape in found if css in shape.get("class", "").split()]


def test_a_bar_and_its_interval_are_drawn_to_scale():
    chart = bars([Bar("History", 0.8, "80%", low=0.7, high=0.95, url="/rows")], title="Accuracy")
    assert shapes(chart, "fill")[0].get("width") == "80.00%"
    whisker = shapes(chart, "interval")[0][0]
    assert (whisker.get("x1"), whisker.get("x2")) == ("70.00%", "95.00%")
    assert shapes(chart, "name")[0].get("href") == "/rows"


def test_counts_are_scaled_to_the_largest():
    chart = bars([Bar("a", 40, "40"), Bar("b", 10, "10")], title="Flags", top=None)
    assert [bar.get("width") for bar in shapes(chart, "fill")] == ["100.00%", "25.00%"]


def test_stacked_parts_follow_each_other_on_one_scale():
    rows = [("metric", [Part("correct", 6), Part("none", 0), Part("incorrect", 2)])]
    chart = stacked([*rows, ("human", [Part("correct", 4)])], title="Verdicts")
    assert [(part.get("x"), part.get("width")) for part in shapes(chart, "fill")] == [
        ("0.00%", "75.00%"),
        ("75.00%", "25.00%"),
        ("0.00%", "50.00%"),
    ]


def test_one_row_among_a_million_still_shows_in_a_histogram():
    chart = histogram([Bin("low", 1), Bin("middle", 0), Bin("high", 10**6)], title="Score")
    assert [float(bar.get("height")) for bar in shapes(chart, "fill")] == [1.5, 84]


def test_a_line_passes_over_a_version_with_no_value():
    chart = line([Point("1", 0.5), Point("2", None), Point("3", 0.9)], title="Agreement")
    first, last = shapes(chart, "dot")
    assert float(first.get("cy")) > float(last.get("cy"))
    assert len(shapes(chart, "join")) == 1


@pytest.mark.parametrize(
    "draw",
    [
        lambda n: bars([Bar(HOSTILE, None, HOSTILE, hint=HOSTILE)] * n, title=HOSTILE, top=None),
        lambda n: stacked([(HOSTILE, [Part(HOSTILE, 1)])] * n, title=HOSTILE),
        lambda n: histogram([Bin(HOSTILE, 1)] * n, title=HOSTILE),
        lambda n: line([Point(HOSTILE, 1)] * n, title=HOSTILE),
    ],
)
@pytest.mark.parametrize("rows", [0, 1, 30])
def test_labels_stay_text_and_nothing_is_styled_inline(draw, rows):
    for shape in ElementTree.fromstring(draw(rows)).iter():
        assert shape.tag != "script"
        assert "style" not in shape.attrib
