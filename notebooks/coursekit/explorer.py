"""A picture that is drawn again whenever one of its sliders moves."""

import html
from collections.abc import Callable, Iterable
from typing import NamedTuple

import ipywidgets as widgets

from .picture import Bundle, Picture, stills_only

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Slider(NamedTuple):
    label: str
    stops: Iterable[float]
    start: float

    def widget(self) -> widgets.SelectionSlider:
        return widgets.SelectionSlider(
            description=self.label,
            options=[(f"{stop:,g}", stop) for stop in self.stops],
            value=self.start,
            style={"description_width": "210px"},
            layout={"width": "640px", "max_width": "95%"},
        )


def live(widget: widgets.Widget, still: Picture) -> Bundle:
    """One output in two forms. A viewer shows the widget if it can, and the still picture if not."""
    forms, metadata = still._repr_mimebundle_()
    if not stills_only():
        forms[WIDGET_VIEW] = widget._repr_mimebundle_()[WIDGET_VIEW]
    return forms, metadata


class Explorer:
    def __init__(self, draw: Callable[..., Picture], *sliders: Slider) -> None:
        self.draw = draw
        self.sliders = [slider.widget() for slider in sliders]
        self.view = widgets.HTML()
        self.widget = widgets.VBox([*self.sliders, self.view])
        for slider in self.sliders:
            slider.observe(self.redraw, "value")
        self.redraw()

    def redraw(self, _change: object = None) -> None:
        self.picture = self.draw(*(slider.value for slider in self.sliders))
        caption = html.escape(self.picture.description)
        self.view.value = f'{self.picture.tag()}<p style="max-width:770px;line-height:1.5;min-height:3em">{caption}</p>'

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        return live(self.widget, self.picture)
