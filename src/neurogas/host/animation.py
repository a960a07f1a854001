"""An animated GIF of a net over its data."""

import io
from typing import Protocol

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from neurogas.host.scale import Floats

#: Of the data, the edges and the nodes.
COLOURS = ("#c3ccd6", "#1f4e79", "#d1361f")
_PAPER, _DATA, _EDGE, _NODE = range(4)
_SIDE, _MARGIN, _FRAME_MS = 480, 16, 100
#: A longer sequence is thinned out.
MOST_PICTURES = 600


class Graph(Protocol):
    @property
    def nodes(self) -> Floats: ...
    @property
    def edges(self) -> np.ndarray: ...


class Animation:
    """Shows the box from `lows` to `highs` along its two longest axes. An image's y points down."""

    def __init__(self, lows: Floats, highs: Floats, y_down: bool) -> None:
        self._axes = np.sort(np.argsort(lows - highs, kind="stable")[:2])
        self._lows, spans = lows[self._axes], (highs - lows)[self._axes]
        self._unit, self._y_down = spans.max() / _SIDE, y_down
        size = np.append(spans, 0)[:2] / self._unit + 2 * _MARGIN + 1
        self._size, self._pictures = (int(size[0]), int(size[1])), list[Image.Image]()

    def add(self, points: Floats | None, net: Graph | None, caption: str) -> None:
        canvas = np.full(self._size[::-1], _PAPER, np.uint8)
        if points is not None:
            x, y = self._pixels(points).T
            # Dots that touch, if the points are the pixels of a smaller image.
            reach = min(_MARGIN // 2, int(0.5 / self._unit) + 1) if self._y_down else 1
            for dx, dy in np.ndindex(2 * reach, 2 * reach):
                canvas[y + dy - reach, x + dx - reach] = _DATA
        picture = Image.fromarray(canvas)
        picture.putpalette([v for colour in ("white", *COLOURS) for v in ImageColor.getrgb(colour)])
        pen = ImageDraw.Draw(picture)
        if net:
            nodes = self._pixels(net.nodes)
            for ends in nodes[net.edges].reshape(-1, 4).tolist():
                pen.line(ends, _EDGE)
            for x, y in nodes.tolist():
                pen.ellipse((x - 2, y - 2, x + 2, y + 2), _NODE)
        pen.text((4, 2), caption, _EDGE)
        self._pictures.append(picture)

    def gif(self) -> bytes:
        buffer, (first, *others) = io.BytesIO(), self._pictures
        first.save(buffer, "GIF", save_all=True, append_images=others, duration=_FRAME_MS, loop=0)
        return buffer.getvalue()

    def _pixels(self, points: Floats) -> np.ndarray:
        places = np.zeros((len(points), 2))
        places[:, : len(self._axes)] = (points[:, self._axes] - self._lows) / self._unit
        pixels = np.rint(places).clip(0, np.subtract(self._size, 2 * _MARGIN + 1)) + _MARGIN
        pixels[:, 1] = pixels[:, 1] if self._y_down else self._size[1] - 1 - pixels[:, 1]
        return pixels.astype(np.intp)
