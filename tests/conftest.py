"""Fixtures for every test of the built program."""

import pytest
from support.program import Trc


@pytest.fixture(scope="session")
def trc():
    return Trc()
