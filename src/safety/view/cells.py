"""Where the screen has changed, on a coarse grid, to tell an action's effect from a clock or a video."""

from PIL import Image

Cells = frozenset[tuple[int, int]]

_CELL_PX = 32
_MARGIN_CELLS = 2  # a clock's minutes stand beside its seconds


def cells_of(difference: Image.Image, left: int, top: int) -> Cells:
    """`difference` is black where nothing has changed, and lies at this place on the screen."""
    grid = difference.reduce(_CELL_PX).convert("L")
    places = (divmod(index, grid.width) for index, level in enumerate(grid.tobytes()) if level)
    return frozenset((left // _CELL_PX + column, top // _CELL_PX + row) for row, column in places)


def with_margin(cells: Cells) -> Cells:
    steps = range(-_MARGIN_CELLS, _MARGIN_CELLS + 1)
    return frozenset((column + across, row + down) for column, row in cells for across in steps for down in (-1, 0, 1))
