import pytest

from tests.table.client import Client


@pytest.fixture
def tray(tmp_path):
    client = Client(tmp_path / "data")
    yield client
    client.close()
