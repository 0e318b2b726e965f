"""An encoded image: the same bytes go to the log and to the model."""

import base64
import hashlib
from dataclasses import dataclass
from functools import cached_property

from safety.geometry import Size


@dataclass(frozen=True)
class Picture:
    """A JPEG image, named after its hash."""

    data: bytes
    size: Size
    media_type = "image/jpeg"

    @cached_property
    def name(self) -> str:
        return f"{hashlib.sha256(self.data).hexdigest()}.jpg"

    @cached_property
    def base64(self) -> str:
        return base64.b64encode(self.data).decode()
