import pytest

from tests.end_to_end.demo import demo_tray


@pytest.fixture
def demo(tmp_path):
    with demo_tray(tmp_path) as demo:
        yield demo
