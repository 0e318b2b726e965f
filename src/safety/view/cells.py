"""Where the screen has changed, on a coarse grid, to tell an action's effect from a clock or a video."""

from PIL import Image, ImageOps

Cells = frozenset[tuple[int, int]]

_CELL_PX = 32


def cells_of(difference: Image.Image, left: int, top: int) -> Cells:
    """`difference` is black where nothing has changed, and lies at this place on the screen."""
    aligned = ImageOps.expand(difference, (left % _CELL_PX, top % _CELL_PX, 0, 0))
    grid = aligned.reduce(_CELL_PX).convert("L")
    places = (divmod(index, grid.width) for index, level in enumerate(grid.tobytes()) if level)
    return frozenset((left // _CELL_PX + column, top // _CELL_PX + row) for row, column in places)


def with_margin(cells: Cells) -> Cells:
    """The slower digits of a clock stand to the left of those that were seen to change."""
    return cells | {(column - 1, row) for column, row in cells}
