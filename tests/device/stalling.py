"""What a stream must do when its server stalls, whatever the protocol."""

import pytest

from device.cameras.camera import CameraFault


def stall_and_recover(camera, awake, capfd):
    """The camera is open, its password is "hush", and its server sends only while `awake` is set."""
    awake.clear()
    with pytest.raises(CameraFault) as fault:
        for _ in range(1000):
            camera.read()
    assert fault.value.trouble == "hung"
    camera.close()
    awake.set()
    camera.open()
    assert camera.read()
    camera.close()
    assert "hush" not in f"{camera.name} {fault.value} {capfd.readouterr()}"
