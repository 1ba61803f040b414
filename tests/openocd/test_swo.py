"""`trc swo` in a real OpenOCD, on the virtual probe."""

import pytest
from support import firmware
from support.board import HOOK, OpenOcdBoard, TclError
from support.gdb import run_gdb
from support.hook import (
    CAPTURE,
    FIRST_LINE,
    JSON_TO_FILE,
    LAST_LINE,
    decoded,
    expected_events,
    hooked,
    recorder_events,
    run_to_end,
)
from support.service import Service, free_port, wait_until

SWO = "trc swo -clock 8000000"
VIRTUAL_ADAPTER = """
adapter driver st-link
st-link vid_pid 0x0483 0x374f
st-link backend tcp $PROBE_PORT
transport select dapdirect_swd
"""
WITHOUT_TPIU = f"""{VIRTUAL_ADAPTER}
adapter speed 8000
swd newdap chip cpu -expected-id 0x2ba01477
dap create chip.dap -chain-position chip.cpu
target create chip.cpu cortex_m -dap chip.dap
"""
DBGMCU_CR, TRACE_IOEN = 0xE004_2004, 0x20
SYSTEM_RESET = "mww 0xE000ED0C 0x05FA0004"


@pytest.fixture(scope="module")
def elf():
    return firmware.stream(CAPTURE, "swo")


def events_after_stop(board):
    board.tcl("trc stop")
    return recorder_events(decoded(board))


def test_a_capture_comes_out_event_for_event_from_a_line_before_init(elf):
    with hooked(elf, f"{SWO} {JSON_TO_FILE}") as board:
        run_to_end(board)
        assert events_after_stop(board) == expected_events()


def test_the_default_console_shows_text_and_events_while_the_target_runs(elf):
    with hooked(elf, SWO) as board:
        board.tcl("resume")
        board.openocd.wait_for(f"(?s){FIRST_LINE}.*task_switch.*{LAST_LINE}")


def test_it_works_through_monitor(elf):
    with OpenOcdBoard(elf) as board:
        output = run_gdb(
            f"monitor source {{{HOOK}}}",
            "monitor trc swo",
            f"monitor {SWO} {JSON_TO_FILE}",
            f"monitor source {{{HOOK}}}",
            *["break finished", "continue", "monitor trc status", "monitor trc stop"],
            board=board,
            plugin=False,
        )
        assert "trc: swo needs -clock" in output
        assert "swo: 2000000 baud from virt.tpiu" in output
        assert recorder_events(decoded(board)) == expected_events()


@pytest.mark.parametrize(
    "wait", ["wait_halt 60000", "while {[virt.cpu curstate] ne {halted}} {sleep 20}"]
)
def test_a_script_that_never_reaches_the_main_loop_loses_nothing(elf, wait):
    stop = f"bp {firmware.symbol_address(elf, 'finished')} 2 hw"
    with hooked(elf, "init", f"{SWO} {JSON_TO_FILE}", stop, "resume", wait, "trc stop") as board:
        assert recorder_events(decoded(board)) == expected_events()


def test_nothing_is_lost_across_a_reset_that_clears_the_trace_unit(elf):
    with hooked(elf, f"{SWO} {JSON_TO_FILE}", probe_options=["--reset-clears-trace"]) as board:
        run_to_end(board)
        run_to_end(board, "reset run")
        run_to_end(board, "reset halt; resume")
        assert events_after_stop(board) == expected_events(times=3)


def test_a_reset_that_openocd_did_not_cause_is_noticed():
    elf = firmware.stream(CAPTURE, "swo", AWAIT_START=1)
    command = f"{SWO} -start -elf $ELF {JSON_TO_FILE}"
    with hooked(elf, command, probe_options=["--reset-clears-trace"]) as board:
        run_to_end(board)
        board.tcl("rbp all; resume")
        board.tcl(SYSTEM_RESET)
        expected = expected_events(times=2)
        output = board.folder / "events.jsonl"
        wait_until(lambda: output.read_text().count('"recorder"') >= len(expected))
        assert events_after_stop(board) == expected


def test_the_stock_stm32f4_file_keeps_its_handlers(elf):
    config = f"{VIRTUAL_ADAPTER}\nsource [find target/stm32f4x.cfg]"
    with hooked(elf, f"trc swo -clock 168MHz {JSON_TO_FILE}", config=config) as board:
        board.tcl(f"mww {DBGMCU_CR} 0")
        run_to_end(board, "reset run")
        low_power_debug = 7  # set by the file's examine-end handler
        assert int(board.tcl(f"mrw {DBGMCU_CR}"), 0) == TRACE_IOEN | low_power_debug
        assert events_after_stop(board) == expected_events()


@pytest.mark.parametrize("first", ["", "init"])
def test_a_tpiu_is_made_where_the_target_file_has_none(elf, first):
    with hooked(elf, first, f"{SWO} {JSON_TO_FILE}", config=WITHOUT_TPIU) as board:
        run_to_end(board)
        assert events_after_stop(board) == expected_events()


def test_flags_switch_on_timestamps_exceptions_and_sampling():
    elf = firmware.stream(CAPTURE, "swo", BOOT_MS=30, REPEAT=0)
    with hooked(elf, f"{SWO} -timestamps -exceptions -pc-sampling {JSON_TO_FILE}") as board:
        run_to_end(board)
        board.tcl("trc stop")
        events = decoded(board)
    ticks = [event for event in events if event["kind"] == "exception_enter"]
    assert [event["args"]["number"] for event in ticks] == [15] * 3
    assert ticks[2]["ns"] - ticks[1]["ns"] == pytest.approx(10e6, rel=0.05)
    assert "sleep" in {event["kind"] for event in events}


def test_the_default_rate_is_the_fastest_exact_divisor_up_to_2_mhz(elf):
    rates = {"168M": 2_000_000, "25MHz": 1_562_500, "7_372_800": 1_843_200, "1e6": 1_000_000}
    with hooked(elf) as board:
        for clock, baud in rates.items():
            board.tcl(f"trc swo -clock {clock}")
            assert int(board.tcl("virt.tpiu cget -pin-freq")) == baud
        with pytest.raises(TclError, match="cannot be divided down to 3000000 baud"):
            board.tcl(f"{SWO} -baud 3M")


def test_a_rate_that_the_probe_refuses_is_reported_and_openocd_goes_on(elf):
    command = "trc swo -clock 96M -baud 48M"
    with hooked(elf, command) as board:
        board.openocd.wait_for("trc: swo: cannot capture at 48000000 baud")
        with pytest.raises(TclError, match="cannot capture at 48000000 baud"):
            board.tcl(command)
        assert board.tcl("trc status") == "trc: nothing is running"


def test_a_users_own_tpiu_port_needs_no_hook(trc, elf, tmp_path):
    port = free_port()
    setup = f"virt.tpiu configure -output :{port}; init; virt.tpiu enable; itm ports on"
    with (
        OpenOcdBoard(elf, setup) as board,
        Service([trc.program, "text", f"tcp:127.0.0.1:{port}"], tmp_path / "text") as reader,
    ):
        board.openocd.wait_for("accepting 'tpiu_swo_trace'")
        board.tcl("resume")
        reader.wait_for(FIRST_LINE + LAST_LINE)
