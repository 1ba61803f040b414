"""Fixtures for every test of the built program."""

import functools

import pytest
from support.halt import Halt
from support.program import Trc


@pytest.fixture(scope="session")
def trc():
    return Trc()


@pytest.fixture(scope="session")
def halt(tmp_path_factory):
    """Gives the Halt of a folder of tests/data/halts, which is made once."""
    return functools.cache(lambda name: Halt(name, tmp_path_factory.mktemp(name)))
