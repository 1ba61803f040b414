"""`trc core`, the cores of autodump, and images of RAM."""

import subprocess

import pytest
from support import firmware
from support.board import OpenOcdBoard, QemuBoard
from support.gdb import run_gdb
from support.halt import Halt
from support.packets import on_a_probe
from support.stuck import place, run_into


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    folder = tmp_path_factory.mktemp("core")
    again = ["trc core core", "echo again:", "trc core core"]
    output = run_into("assert_by_name", place("counting"), *again, cwd=folder)
    assert "Saved" in output and "exists" in output.partition("again:")[2]
    return folder / "core"


def test_gdb_opens_it_with_registers_variables_and_fault_registers(core):
    commands = [f"core-file {core}", "backtrace", "print mistake", "x/wx 0xe000ed00"]
    output = run_gdb(*commands, elf=firmware.build("stuck.c"), plugin=False)
    assert "assert_by_name () at" in output and "<assert_by_name>" in output
    assert "0x410fc24" in output


def test_gdb_reads_a_named_core_and_not_its_own_target(core):
    output = run_gdb(f"trc fault {core}", elf=firmware.build("stuck.c"))
    assert place("assert_by_name") in output


def test_the_elf_file_of_another_build_is_refused(trc, core):
    assert "another build" in trc.error("why", core, "--elf", firmware.without_recorder())


def test_the_masks_the_main_stack_and_the_heap_below_it_are_saved_through_a_probe(tmp_path):
    with OpenOcdBoard(firmware.without_recorder()) as board:
        commands = ["tbreak main", "continue", "set $primask = 1"]
        commands += ["set var *(int *)0x2003c000 = 0x5eed", "trc core core"]
        run_gdb(*commands, board=board, cwd=tmp_path)
    assert b"primask=0x1\n" in (tmp_path / "core").read_bytes()
    opening = ["core-file core", "set backtrace past-main", "backtrace", "x/wx 0x2003c000"]
    output = run_gdb(*opening, elf=board.elf, plugin=False, cwd=tmp_path)
    assert "in Reset_Handler" in output and "0x00005eed" in output


def test_the_saved_core_answers_as_the_board_did(trc, tmp_path):
    halt = Halt("late_abba", tmp_path)
    on_a_probe(halt, f"trc core {tmp_path / 'saved'}")
    for command in (["why"], ["tasks", "--backtrace"]):
        wanted = trc.lines(*command, *halt.words)
        assert trc.lines(*command, tmp_path / "saved", "--elf", halt.elf) == wanted


def test_without_a_recorder_autodump_saves_cores_and_the_newest_is_asked(trc, tmp_path):
    before = ["trc autodump on dumps --keep 2", "tbreak work", "continue"]
    before += ["tbreak assert_by_name", "continue"]
    output = run_into("assert_by_name", place("counting"), before=before, cwd=tmp_path)
    assert "Core file 000003.core (breakpoint" in output
    folder = tmp_path / "dumps"
    assert sorted(path.name for path in folder.iterdir()) == [
        "000002.core",
        "000003.core",
        "index.csv",
    ]
    assert trc.lines("why", folder, "--elf", firmware.build("stuck.c"))[0]["kind"] == "assertion"


def test_dumps_and_cores_in_a_folder_are_one_history(trc, tmp_path):
    elf = firmware.replay("series/classic")
    with QemuBoard(elf) as board:
        commands = ["trc autodump on . --core --quiet", "break checkpoint", *["continue"] * 3]
        run_gdb(*commands, board=board, cwd=tmp_path)
    wanted = trc.lines("events", *firmware.capture_files("series/classic")[:3])
    assert trc.lines("events", tmp_path) == wanted
    (tmp_path / "000002.bin").unlink()
    assert trc.lines("events", tmp_path) == wanted


def test_an_image_of_ram_is_a_target(trc, tmp_path):
    halt = Halt("freertos9_m3_abba", tmp_path)
    raw, hexadecimal, shifted = (tmp_path / name for name in ("ram.bin", "ram.hex", "wide.bin"))
    raw.write_bytes(halt.ram)
    shifted.write_bytes(bytes(256) + halt.ram)
    convert = ["arm-none-eabi-objcopy", "-Ibinary", "-Oihex", "--change-addresses=0x20000000"]
    subprocess.run([*convert, raw, hexadecimal], check=True)
    wanted = trc.lines("why", *halt.words)[0]
    assert wanted["kind"] == "deadlock"
    for source in ([raw], [hexadecimal], [shifted, "--address", "0x1fffff00"]):
        assert trc.lines("why", *source, "--elf", halt.elf)[0] == wanted
    assert "--address" in trc.error("tasks", shifted, "--elf", halt.elf)
