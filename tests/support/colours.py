"""The colours in a picture."""

import io

from PIL import Image

from safety.geometry import Point


def colours_of(image):
    """Each with its count. Room for all that exist would take half a gigabyte, and stall the session's heartbeat."""
    return {colour: count for count, colour in image.getcolors(image.width * image.height)}


def seen_at(agent, point):
    """The colour that the agent's next screenshot has at a point of the desktop."""
    place = agent.handle.viewport.to_screenshot(Point(*point))
    return Image.open(io.BytesIO(agent.look().data)).getpixel(place)


def is_like(pixel, colour):
    return all(abs(one - other) < 40 for one, other in zip(pixel, colour, strict=True))
