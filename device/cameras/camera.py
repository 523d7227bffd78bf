"""What every camera does, and how it fails."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

from numpy.typing import NDArray

Picture = NDArray[Any]
"""Height × width × 3 bytes, in OpenCV's order: blue, green, red."""

Trouble = Literal["absent", "busy", "unplugged", "hung", "broken"]


@dataclass(frozen=True)
class Frame:
    """A picture, which its receiver may keep, and its time in seconds on a clock that never goes back."""

    picture: Picture
    t: float
    can_wait: bool = False  # that clock stands still until the next frame is asked for


class CameraFault(OSError):
    """The camera gives no frames. The message is for the GM, and says what to try."""

    def __init__(self, trouble: Trouble, message: str) -> None:
        super().__init__(message)
        self.trouble: Trouble = trouble


class Camera(Protocol):
    """A source of frames, driven by one thread. After a fault it is closed, then opened again."""

    @property
    def name(self) -> str:
        """What the page calls it."""

    def open(self) -> None:
        """Start the camera, or raise CameraFault."""

    def read(self) -> Frame | None:
        """Wait for the next frame, or raise CameraFault. None says that a clip has ended."""

    def refocus(self) -> None:
        """Measure focus, exposure and white balance again, where the camera has them."""

    def close(self) -> None:
        """Let go of the camera, in whatever state it is."""
