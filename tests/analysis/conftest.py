import pytest


@pytest.fixture
def why(trc, tmp_path):
    """The findings for a scenario."""
    return lambda scenario, *options: trc.lines("why", scenario.save(tmp_path), *options)
