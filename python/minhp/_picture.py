"""Pictures of levels."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Literal

from numpy.typing import ArrayLike

from . import _native
from ._level import Level, native
from ._rules import Number, Rules, documented, wishes

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Picture:
    """A solved level. A notebook displays it, and `print` shows it as text."""

    def __init__(self, _inner: _native.Picture) -> None:
        self._inner = _inner

    def svg(self) -> str:
        """An SVG document."""
        return self._inner.svg()

    def png(self) -> bytes:
        """The bytes of a PNG file."""
        return self._inner.png()

    def html(self) -> str:
        """A page to explore, which works offline."""
        return self._inner.html()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes an .svg, .png or .html file, whole or not at all."""
        self._inner.save(path)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return self._inner.text(80).rstrip()


@documented
def show(
    grid: ArrayLike | Level,
    path: str | os.PathLike[str] | None = None,
    *,
    title: str | None = None,
    color_by: Literal["need", "value"] | None = None,
    stuck: bool = False,
    health: Number | None = None,
    and_back: bool = False,
    minimize: str | None = None,
    stop_cost: Number | None = None,
    **rules: Unpack[Rules],
) -> Picture:
    """Draws the level, its route and where it is tight, and saves that to `path` if given.

    With `stuck`, it draws a walk that gets stuck instead of the route, if there is one. With
    `health`, it draws what `reach` gives. With `minimize` or `stop_cost`, it draws the trip that
    `route` gives.

    >>> "The grid needs 6" in minhp.show([[-2, -3, 3], [-5, -10, 1]]).svg()
    True
    """
    name = os.path.basename(grid._name) if isinstance(grid, Level) else "The grid"
    title = name if title is None else title
    level, _ = native(grid, rules)
    if stuck and (minimize, stop_cost) != (None, None):
        raise TypeError("a picture has one route; give stuck=, or minimize= and stop_cost=")
    wished = wishes(health, minimize, stop_cost)
    picture = Picture(level.picture(title, color_by, stuck, and_back, wished))
    if path is not None:
        picture.save(path)
    return picture
