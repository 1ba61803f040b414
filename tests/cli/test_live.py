"""What trc promises of live streams, shown on the real program."""

import contextlib
import os
import pty
import signal
import socket
import subprocess
import termios

import pytest
from support.program import DATA
from support.service import PATIENCE, Service, free_port, wait_until

WRONG_BAUD = bytes([0x98, 0x86, 0xE6, 0x80, 0xE0, 0xFE, 0xF8, 0x9E] * 20)


def itm(text, port=0):
    return b"".join(bytes([port << 3 | 1, byte]) for byte in text.encode())


def in_frames(payload):
    """A frame for each byte: id 1, the byte, and padding."""
    return b"".join(bytes([0x03, byte, 0x01]) + bytes(13) for byte in payload)


@pytest.fixture
def start(trc, tmp_path):
    with contextlib.ExitStack() as services:

        def start(*words, **options):
            return services.enter_context(
                Service([trc.program, *words], tmp_path / "output", **options)
            )

        yield start


@pytest.fixture
def piped(start):
    """Starts a command on a pipe that stays open, and returns it with a function to send."""
    reader, writer = os.pipe()
    yield lambda *words: (start(*words, stdin=reader), lambda data: os.write(writer, data))
    os.close(reader)
    os.close(writer)


def interrupt(service):
    service.process.send_signal(signal.SIGINT)
    return service.process.wait(PATIENCE)


@pytest.mark.parametrize(
    ("command", "sent", "shown"),
    [
        ("text", itm("a"), "^a$"),
        ("text", b"\x03a\0\0\0", "^a$"),
        ("text", in_frames(itm("ok")), "^ok$"),
        ("text", b"plain text", "^plain text$"),
        ("console", itm("prompt> "), "^prompt> $"),
        ("console", b"\x0e\x0f\x10" + itm("prompt> "), "SysTick.*\nprompt> $"),
        ("console", itm("A", port=3), "port=3"),
        ("events", b"\x17\x00\x01\x00\x08", "pc_sample"),
        ("events", b"\x09\x01\x10\x09\x02", "value=0x00000002"),
        ("packets", b"\x70", "overflow"),
    ],
)
def test_output_needs_no_further_bytes(piped, command, sent, shown):
    service, send = piped(command, "-")
    send(sent)
    service.wait_for(shown)
    assert service.process.poll() is None


def test_a_trickle_with_no_silence_is_shown_as_it_goes(piped):
    service, send = piped("events", "-")
    sent = []

    def send_and_look():
        sent.append(send(itm("x")))
        return "itm_write" in service.log

    wait_until(send_and_look)
    assert sum(sent) < 4096, "it waited for a whole block"


def test_a_recorder_on_a_port_is_shown_before_the_stream_ends(piped, trc):
    capture = DATA / "swo" / "swo-v14.swo"
    expected = trc.text("events", capture, "--json")
    service, send = piped("events", "-", "--json")
    send(capture.read_bytes())
    wait_until(lambda: service.log == expected, lambda: service.log[-500:])


@pytest.mark.parametrize("first", [b"boot v1.2\n", WRONG_BAUD], ids=["text", "noise"])
def test_a_recording_is_found_after_the_stream_was_taken_for_another(piped, trc, first):
    capture = DATA / "psf" / "psf-v14.psf"
    service, send = piped("events", "-", "--json")
    send(first * 4)
    service.wait_for("warning")
    send(capture.read_bytes())
    expected = trc.text("events", capture, "--json")
    wait_until(lambda: service.log.endswith(expected), lambda: service.log[-500:])


def test_a_late_joiner_is_told_so_even_if_its_first_records_were_too_few(piped):
    records = (DATA / "psf" / "psf-v14.psf").read_bytes()[-4040:]
    service, send = piped("events", "-")
    send(records[:50])
    service.wait_for("warning")
    send(records[50:])
    service.wait_for("joined late")


def test_text_after_diagnosed_noise_is_shown(piped):
    service, send = piped("text", "-", "--format", "itm")
    send(WRONG_BAUD)
    service.wait_for("baud rate")
    send(itm("ready\n"))
    service.wait_for("(?m)^ready\n")


def test_a_growing_file_is_followed_through_a_cut_packet(start, tmp_path):
    capture = tmp_path / "swo.bin"
    capture.write_bytes(itm("one\n") + b"\x03tw")
    service = start("text", capture, "--follow")
    service.wait_for("^one\n$")
    with capture.open("ab") as file:
        file.write(b"o\n")
    service.wait_for("^one\ntwo\n$")
    assert interrupt(service) == 0


@pytest.mark.parametrize("way", ["renamed", "removed", "emptied", "rewritten"])
def test_a_followed_file_may_be_started_anew(start, tmp_path, way):
    capture = tmp_path / "swo.bin"
    capture.write_bytes(itm("one\n"))
    service = start("text", capture, "--follow")
    service.wait_for("^one\n$")
    with capture.open("r+b", buffering=0) as old:
        if way == "renamed":
            capture.rename(tmp_path / "swo.bin.1")
        elif way == "removed":
            capture.unlink()
        elif way == "emptied":
            old.truncate()
        else:
            old.write(itm("a longer line\n"))
    if way != "rewritten":
        capture.write_bytes(itm("a longer line\n"))
    service.wait_for("(?s)^one\n.*from its start again.*\na longer line\n$")
    assert interrupt(service) == 0


def test_tcp_is_waited_for_and_connected_again(start):
    port = free_port()
    service = start("text", f"tcp:127.0.0.1:{port}")
    service.wait_for("waiting for")
    with socket.create_server(("127.0.0.1", port)) as server:
        server.settimeout(PATIENCE)
        for line in ("first\n", "second\n"):
            connection, _ = server.accept()
            with connection:
                # The half packet must not swallow the start of the next connection.
                connection.sendall(itm(line) + b"\x03")
                service.wait_for(f"(?m)^{line}")
    assert "interrupted" in service.log
    assert interrupt(service) == 0


def test_a_serial_port_is_raw_at_the_rate_asked_for(start):
    target, port = pty.openpty()
    service = start("packets", os.ttyname(port), "--baud", "115200")

    def is_set_up():
        _, _, _, local_modes, rate, _, _ = termios.tcgetattr(port)
        return rate == termios.B115200 and not local_modes & termios.ICANON

    wait_until(is_set_up)
    # A terminal would eat or change each of these: XON, XOFF, Ctrl-C and CR.
    os.write(target, b"\x0b\x11\x13\x03\x0d")
    service.wait_for("value=0x0d031311")
    assert interrupt(service) == 0
    os.close(target)
    os.close(port)


def test_ctrl_c_ends_a_live_command_with_its_results(start, tmp_path):
    capture = tmp_path / "swo.bin"
    capture.write_bytes(itm("abc") + b"\x04" + itm("def"))
    service = start("stats", capture, "--follow", "--json")
    service.wait_for("undefined ITM packet")
    assert interrupt(service) == 0
    assert '"itm_write":6' in service.log


def test_a_closed_pipe_ends_it_quietly(trc):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([trc.program, "text", "-"], bufsize=0, **pipes) as process:
        process.stdout.close()
        process.stdin.write(itm("nobody reads this\n"))
        assert process.wait(PATIENCE) == 0
        assert process.stderr.read() == b""


def test_text_on_a_terminal_cannot_take_it_over(trc, tmp_path):
    capture = tmp_path / "swo.bin"
    capture.write_bytes(itm("\x1b[32mok\x1b[0m \x1b]0;title\x07\n"))
    screen, terminal = pty.openpty()
    subprocess.run([trc.program, "text", capture], stdout=terminal, check=True, timeout=PATIENCE)
    assert os.read(screen, 1000).startswith(b"\x1b[32mok\x1b[0m \\x1b]0;title\\x07\r\n")
    os.close(screen)
    os.close(terminal)
