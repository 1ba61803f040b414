"""Fixtures for the tests in real GDB."""

import subprocess

import pytest
from support import firmware
from support.board import OpenOcdBoard, QemuBoard


@pytest.fixture(params=[OpenOcdBoard, QemuBoard], ids=["openocd", "qemu"])
def any_board(request):
    return request.param


@pytest.fixture(scope="session")
def host_program(tmp_path_factory):
    """Builds a program for this machine that loads the dump named by its argument."""
    folder = tmp_path_factory.mktemp("host")

    def build(debug=True):
        program = folder / f"recorder-{debug}"
        source = firmware.SOURCES / "host_recorder.c"
        if not program.exists():
            subprocess.run(["cc", "-g" if debug else "-g0", source, "-o", program], check=True)
        return program

    return build
