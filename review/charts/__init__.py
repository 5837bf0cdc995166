"""Charts made on the server. Each function gives safe HTML, styled by `capbench/charts.css`.

Shapes are placed in percentages and coloured by classes, so a chart fits any width with text of
one size, needs no script or inline style, and follows dark mode and print.
"""

from review.charts.bars import Bar, Part, bars, stacked
from review.charts.plots import Bin, Point, histogram, line

__all__ = ["Bar", "Bin", "Part", "Point", "bars", "histogram", "line", "stacked"]
