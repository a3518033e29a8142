import pytest


@pytest.fixture(autouse=True)
def isolated(outside_any_workspace):
    """No test here may touch a real workspace."""
