"""The JSON API, its events and the pages."""
