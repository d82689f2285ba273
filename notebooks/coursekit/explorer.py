"""A picture that is drawn again whenever one of its sliders moves."""

import html
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import ipywidgets as widgets

from .picture import Bundle, Picture, stills_only
from .style import PURPLE

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Slider(NamedTuple):
    label: str
    stops: Sequence[float]
    start: float

    def widget(self) -> widgets.SelectionSlider:
        return widgets.SelectionSlider(
            description=self.label,
            options=[(f"{stop:,g}", stop) for stop in self.stops],
            value=self.start,
            style={"description_width": "210px", "handle_color": PURPLE},
            layout={"width": "640px", "max_width": "95%"},
        )


class Interactive(ABC):
    """One output in two forms. A viewer shows the widget if it can, and the still picture if not."""

    picture: Picture

    @cached_property
    def widget(self) -> widgets.VBox:
        """Built on first use, so that a stored chapter holds no widget state."""
        return widgets.VBox(self.parts())

    @abstractmethod
    def parts(self) -> list[widgets.Widget]: ...

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        forms, metadata = self.picture._repr_mimebundle_()
        if not stills_only():
            forms[WIDGET_VIEW] = self.widget._repr_mimebundle_()[WIDGET_VIEW]
        return forms, metadata


class Explorer(Interactive):
    def __init__(self, draw: Callable[..., Picture], *sliders: Slider) -> None:
        self.draw, self.sliders = draw, sliders
        self.picture = draw(*(slider.start for slider in sliders))

    def parts(self) -> list[widgets.Widget]:
        controls = [slider.widget() for slider in self.sliders]
        view = widgets.HTML(_captioned(self.picture))

        def redraw(_change: object) -> None:
            self.picture = self.draw(*(control.value for control in controls))
            view.value = _captioned(self.picture)

        for control in controls:
            control.observe(redraw, "value")
        return [*controls, view]


def _captioned(picture: Picture) -> str:
    return f'{picture.tag()}<p style="max-width:770px;line-height:1.5">{html.escape(picture.description)}</p>'
