"""What trc.exe does differently: standard streams, paths, sockets, ports and libraries."""

import gzip
import json
import os
import pty
import shutil
import socket
import subprocess
import termios
import tty
from pathlib import Path

import pytest
from support.program import BUILD, DATA, Trc
from support.service import PATIENCE, Service, wait_until

WINE = Trc(Path(__file__).with_name("trc-under-wine"))
DUMP = DATA / "classic/basic.bin"
# Text mode and flow control would each change one of these.
AWKWARD = b"a\r\nb\n\x1a\x11\x13\xc3\xa9\n"
AWKWARD_ITM = b"".join(bytes([0x01, byte]) for byte in AWKWARD)


@pytest.fixture(scope="module")
def events():
    listed = WINE.lines("events", DUMP)
    assert len(listed) > 1000
    return listed


def test_standard_input_and_output_are_binary(events):
    assert WINE.run("text", "-", "--format", "itm", input=AWKWARD_ITM).stdout == AWKWARD
    assert WINE.lines("events", "-", input=bytes(200_000) + DUMP.read_bytes()) == events


def test_paths_are_unicode(tmp_path, events):
    folder = tmp_path / "Mätning 日本語"
    folder.mkdir()
    shutil.copy(DUMP, folder / "трасса.bin")
    words = ["export", f"{folder.name}\\трасса.bin", "-o", f"{folder.name}\\ß.jsonl"]
    WINE.run(*words, cwd=tmp_path)
    assert list(map(json.loads, (folder / "ß.jsonl").read_text().splitlines())) == events
    assert "ß.jsonl exists" in WINE.error(*words, cwd=tmp_path)
    WINE.run(*words, "--force", cwd=tmp_path)
    assert len(list(folder.iterdir())) == 2


def test_zlib_is_found_beside_the_program(events):
    assert WINE.lines("events", "-", input=gzip.compress(DUMP.read_bytes())) == events


def test_the_library_is_found_and_exports_the_api():
    assert WINE.text("path", "lib").endswith("/bin/libtrc.dll\n")
    table = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", BUILD / "bin/libtrc.dll"])
    assert b"] trc_run\n" in table and b"] job_fail\n" not in table


def text_from(source, *options, log):
    return Service([WINE.program, "text", source, "--format", "itm", *options], log)


def test_a_tcp_connection_is_made_again_when_it_drops(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        source = f"tcp:127.0.0.1:{server.getsockname()[1]}"
        with text_from(source, log=tmp_path / "log") as trc:
            for letter in b"QZ":
                with server.accept()[0] as connection:
                    connection.sendall(bytes([0x01, letter, 0x01, letter, 0x01, 0x0A]))
                    trc.wait_for(chr(letter) * 2)


def test_a_com_port_is_read_raw_at_its_rate(tmp_path):
    board, port = pty.openpty()
    tty.setraw(port)
    link = Path(os.environ["WINEPREFIX"]) / "dosdevices" / "com57"
    link.unlink(missing_ok=True)
    link.symlink_to(os.ttyname(port))
    log = tmp_path / "log"
    with text_from("COM57", "--baud", "115200", log=log):
        wait_until(lambda: termios.tcgetattr(port)[4] == termios.B115200)
        os.write(board, AWKWARD_ITM)
        wait_until(lambda: log.read_bytes() == AWKWARD)
    link.unlink()
