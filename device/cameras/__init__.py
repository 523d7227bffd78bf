"""The kinds of camera. Each follows `device.camera.Camera`."""
