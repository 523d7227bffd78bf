"""Cameras, lights, buzzer and button, and the installer for a Pi."""
