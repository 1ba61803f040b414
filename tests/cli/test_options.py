"""No option is ignored in silence, and none that applies is warned of."""

import pytest
from support.program import DATA

DUMP, PSF, SERIES = "classic/deadlock.bin", "psf/psf-v14.psf", "series/classic"
BARE, FRAMED = "itm/printf_mixed_widths.swo", "itm/tpiu_without_any_sync.swo"


def messages(trc, line):
    return trc.run(*line.split(), cwd=DATA, input=(DATA / DUMP).read_bytes()).stderr.decode()


@pytest.mark.parametrize(
    ("line", "option"),
    [
        (f"info {DUMP}", "--range 0x20000000,64K"),
        (f"info {DUMP}", "--all"),
        (f"info {DUMP}", "--itm-clock 1M"),
        (f"info {PSF}", "--etmcr 0"),
        (f"info {PSF}", "--register TRCIDR0=1"),
        (f"info {PSF}", "--tpiu"),
        (f"info {BARE}", "--trace-id 3"),
        (f"info {SERIES}", "--format psf"),
        (f"info {SERIES}", "--follow"),
        ("info coresight/calls", "--format itm"),
        ("info -", "--baud 2M"),
        (f"itmdump {BARE}", "--format psf"),
        (f"timeline {DUMP} --json", "--width 80"),
        (f"snapshot --from {DUMP}", "--force"),
    ],
)
def test_an_option_that_does_not_apply_is_warned_of(trc, line, option):
    (warning,) = messages(trc, f"{line} {option}").splitlines()
    assert warning.startswith(f"trc: warning: {option.split()[0]} is ignored")


def test_an_option_that_is_replaced_is_warned_of(trc):
    told = messages(trc, f"events {DUMP} --grep Spi --grep Flash")
    assert told == "trc: warning: --grep Spi is ignored: only the last --grep counts\n"


@pytest.mark.parametrize(
    "line",
    [
        f"events {DUMP} --json --json --strict --format classic --frequency 1M --kind m*",
        f"info {SERIES} --format classic",
        "check classic/healthy.bin --max-cpu 100 --max-cpu *=100 --no-lost",
        f"events {FRAMED} --tpiu --trace-id 1 --itm-clock 1M --format itm",
        "packets coresight/calls --etmcr 0 --trace-id 2",
        f"info {DUMP} --default --range 0,64K",
    ],
)
def test_options_that_apply_are_not(trc, line):
    assert "ignored" not in messages(trc, line)


@pytest.mark.parametrize("option", ["--range", "--register", "--format", "--baud", "--etmcr"])
def test_nonsense_is_an_error_for_any_input(trc, option):
    assert "banana" in trc.error("info", DATA / DUMP, option, "banana")
