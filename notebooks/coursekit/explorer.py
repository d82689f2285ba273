"""A picture that is drawn again whenever one of its sliders moves."""

import html
from collections.abc import Callable, Sequence
from typing import NamedTuple

import ipywidgets as widgets

from .interactive import Interactive
from .picture import Picture
from .style import PURPLE


class Slider(NamedTuple):
    label: str
    stops: Sequence[float]
    start: float

    def widget(self) -> widgets.SelectionSlider:
        return widgets.SelectionSlider(
            description=self.label,
            options=[(f"{stop:,g}", stop) for stop in self.stops],
            value=self.start,
            # The label has a line of its own, so that a narrow window leaves room for the track.
            style={"description_width": "100%", "handle_color": PURPLE},
            layout={"width": "640px", "max_width": "95%", "height": "auto", "flex_flow": "row wrap"},
        )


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
