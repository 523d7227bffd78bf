from tests.table.conftest import tray

__all__ = ["tray"]
