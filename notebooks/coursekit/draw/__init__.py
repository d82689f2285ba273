"""Every figure in the course. Each function returns a Picture, which shows itself in a notebook."""

from .charts import bars, curves, histogram, lines
from .diagrams import base_rate_tree, course_map, metric_guide, names, zipped
from .dots import buckets, inbox, label_grid, scores, sorted_inbox
from .forecasts import error_bars, error_lengths, error_squares, forecast, temperatures
from .matrices import class_matrix, matrices, matrix
from .means import mean_maps, overlap, two_means

__all__ = [
    "bars",
    "base_rate_tree",
    "buckets",
    "class_matrix",
    "course_map",
    "curves",
    "error_bars",
    "error_lengths",
    "error_squares",
    "forecast",
    "histogram",
    "inbox",
    "label_grid",
    "lines",
    "matrices",
    "matrix",
    "mean_maps",
    "metric_guide",
    "names",
    "overlap",
    "scores",
    "sorted_inbox",
    "temperatures",
    "two_means",
    "zipped",
]
