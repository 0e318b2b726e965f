"""The colours in a picture."""


def colours_of(image):
    """Each with its count. Room for all that exist would take half a gigabyte, and stall the session's heartbeat."""
    return {colour: count for count, colour in image.getcolors(image.width * image.height)}
