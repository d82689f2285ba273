"""What sliders and drills share: a live widget, and a still picture for when the widget is gone.

A widget dies with its kernel, and JupyterLab then shows an error and ignores the other forms of that output.
So the still is an output of its own. A live widget hides the still, and the still hides a dead widget.
"""

from abc import ABC, abstractmethod
from functools import cached_property

import ipywidgets as widgets
from IPython.display import display

from .picture import Picture, stills_only

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
NOTE = "<p><i>This picture is still. To use it, choose <b>Run → Run All Cells</b>.</i></p>"
LABELS_LEFT = ".coursekit .widget-slider .widget-label {text-align: left}"
# A dead widget is an output that holds only the words of an error.
HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea:has(.coursekit-still) .jp-OutputArea-output:not(:has(*)) {display: none}</style>"
)
# A click on a track leaves the focus on the cell, where JupyterLab takes the Left key to mean "fold this section".
FOCUS_CLICKED_SLIDER = """<script>
document.addEventListener("click", event =>
    event.target.closest(".coursekit .widget-slider")?.querySelector("[role=slider]")?.focus())
</script>"""


class Interactive(ABC):
    picture: Picture

    @abstractmethod
    def parts(self) -> list[widgets.Widget]: ...

    @cached_property
    def widget(self) -> widgets.VBox:
        """Built on first use, so that a stored chapter holds no widget state."""
        box = widgets.VBox().add_class("coursekit")
        style = f"<style>#still-{box.model_id} {{display: none}} {LABELS_LEFT}</style>"
        box.children = [*self.parts(), widgets.HTML(style, layout={"display": "none"})]
        return box

    def _ipython_display_(self) -> None:
        forms, metadata = self.picture._repr_mimebundle_()
        forms["text/html"] += NOTE
        if not stills_only():
            model = self.widget.model_id
            # Written out, since a widget's own text form would spell out the whole picture.
            view = {"model_id": model, "version_major": 2, "version_minor": 0}
            display({WIDGET_VIEW: view, "text/plain": ""}, raw=True)
            still = f'<div id="still-{model}" class="coursekit-still">{forms["text/html"]}</div>'
            forms["text/html"] = still + HIDE_DEAD_WIDGET + FOCUS_CLICKED_SLIDER
        display(forms, metadata=metadata, raw=True)
