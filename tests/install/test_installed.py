"""Each way of installing trc gives a tree that works, far from the checkout."""

import os
import shutil
import subprocess
import tarfile

import pytest
from support import firmware
from support.board import OpenOcdBoard, quote
from support.gdb import run_gdb
from support.hook import CAPTURE, LAST_LINE
from support.program import BUILD, DATA, ROOT, Trc

DUMP = DATA / "ringbuffer/rb-deadlock.bin"
EXAMPLE = ROOT / "examples" / "list_logs.c"
EXPORTS = """
    trc_batch_event trc_event_arg trc_event_message trc_event_ns trc_live_close trc_live_feed
    trc_live_flush trc_live_gap trc_live_open trc_name_text trc_read trc_run trc_session_error
    trc_session_free trc_session_new trc_session_status trc_version
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run("cpack", "-B", folder, cwd=BUILD)
    return folder


@pytest.fixture(scope="module")
def from_deb(packages):
    run("dpkg-deb", "--extract", next(packages.glob("*.deb")), packages / "root")
    return packages / "root" / "usr"


@pytest.fixture(scope="module")
def from_archive(packages):
    with tarfile.open(next(packages.glob("*.tar.gz"))) as archive:
        archive.extractall(packages / "unpacked")
    return next((packages / "unpacked").iterdir()).rename(packages / "moved [here] $HOME")


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    folder = tmp_path_factory.mktemp("git")
    run("git", "clone", "--depth", "1", ROOT.as_uri(), folder / "trc")
    # Only the optimiser is left out, which would double the time that this takes.
    run("cmake", "-S", ".", "-B", "build", "-DCMAKE_C_FLAGS_RELEASE=", cwd=folder / "trc")
    run("cmake", "--build", "build", "--parallel", os.cpu_count(), cwd=folder / "trc")
    run("cmake", "--install", "build", "--prefix", folder / "prefix", cwd=folder / "trc")
    shutil.rmtree(folder / "trc")
    return (folder / "prefix").rename(folder / "moved")


@pytest.fixture(params=["from_deb", "from_archive", "from_git"])
def installed(request):
    return Trc(request.getfixturevalue(request.param) / "bin" / "trc")


@pytest.fixture(scope="module")
def without_libraries(tmp_path_factory):
    """An environment in which trc cannot load any optional library, though GDB has its own."""
    shim = tmp_path_factory.mktemp("shim") / "refuse.so"
    run("cc", "-shared", "-fPIC", ROOT / "tests/install/refuse_libraries.c", "-o", shim, "-ldl")
    return {**os.environ, "LD_PRELOAD": str(shim)}


@pytest.fixture(params=["with libraries", "without libraries"])
def environment(request, without_libraries):
    return without_libraries if request.param == "without libraries" else dict(os.environ)


def test_snapshot_works_in_gdb(installed, environment, tmp_path):
    commands = [f"source {installed.path('gdb')}", "break checkpoint", "continue", "trc snapshot"]
    with OpenOcdBoard(firmware.replay(DUMP)) as board:
        output = run_gdb(*commands, board=board, plugin=False, cwd=tmp_path, env=environment)
    assert "TraceRecorder RingBuffer v14" in output
    assert "deadlock since" in output


def test_the_hook_works_in_openocd(installed, environment):
    lines = [f"source {quote(installed.path('openocd'))}", "trc swo -clock 8000000"]
    with OpenOcdBoard(firmware.stream(CAPTURE, "swo"), *lines, env=environment) as board:
        board.tcl("resume")
        board.openocd.wait_for(f"(?s)task_switch.*{LAST_LINE}")


def test_a_missing_library_is_named_with_its_package(trc, without_libraries):
    packed = DATA / "classic/basic.truth.json.gz"
    assert "zlib1g" in trc.error("info", packed, env=without_libraries)
    doctor = trc.text("doctor", env=without_libraries)
    assert "libopencsd1" in doctor and "libelf1" in doctor


def test_symbols_and_sections_need_no_library(trc, without_libraries):
    elf = firmware.without_recorder()
    layout = trc.text("layout", f":{elf}", ":finished", env=without_libraries)
    assert layout.startswith(f"finished {firmware.symbol_address(elf, 'finished')} ")


def test_doctor_prints_the_lines_to_add(from_archive):
    trc = Trc(from_archive / "bin" / "trc")
    report = trc.text("doctor")
    assert f"source {trc.path('gdb')}\n" in report
    assert f"source {{{trc.path('openocd')}}}\n" in report
    assert "with Python" in report and "Open On-Chip Debugger" in report
    assert "none on PATH" in trc.text("doctor", env={"PATH": "/nonexistent"})


def test_the_deb_needs_libc_and_recommends_the_rest(packages):
    def field(name):
        entries = run("dpkg-deb", "--field", next(packages.glob("*.deb")), name).split(",")
        return {entry.split()[0] for entry in entries}

    assert field("Depends") == {"libc6"}
    assert field("Recommends") == {"zlib1g", "libelf1", "libdw1", "libopencsd1"}


def test_the_library_has_its_soname_and_exports_the_api_alone(trc):
    assert "[libtrc.so.0]" in run("readelf", "--dynamic", trc.path("lib"))
    symbols = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", trc.path("lib"))
    assert sorted(symbols.split()) == EXPORTS.split()


def test_the_library_calls_nothing_that_prints_exits_or_takes_signals(trc):
    symbols = run("nm", "--dynamic", "--undefined-only", "--format=just-symbols", trc.path("lib"))
    banned = {"exit", "abort", "printf", "fprintf", "puts", "stdout", "stderr", "signal"}
    banned |= {"sigaction", "fork", "system", "__assert_fail"}
    assert banned & {symbol.partition("@")[0] for symbol in symbols.split()} == set()


def test_the_c_example_builds_with_pkg_config(from_deb, tmp_path):
    found = {**os.environ, "PKG_CONFIG_PATH": str(from_deb / "lib/pkgconfig")}
    flags = run("pkg-config", "--cflags", "--libs", "trc", env=found).split()
    run("cc", EXAMPLE, "-o", tmp_path / "example", *flags, f"-Wl,-rpath,{from_deb / 'lib'}")
    assert "heartbeat 15" in run(tmp_path / "example", DUMP)


def test_the_c_example_builds_with_cmake(from_git, tmp_path):
    run("cmake", "-S", ROOT / "tests/install", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={from_git}")
    run("cmake", "--build", tmp_path)
    assert "heartbeat 15" in run(tmp_path / "example", DUMP)


def test_the_man_page_has_every_command(trc, from_deb):
    page = run("man", "--warnings", "--local-file", from_deb / "share/man/man1/trc.1")
    commands = {line.split("\t")[0] for line in trc.text("complete", "--commands").splitlines()}
    assert commands <= {line.split()[0] for line in page.splitlines() if line.strip()}


def test_bash_completes_commands_and_files(from_deb, tmp_path):
    (tmp_path / "my dump.bin").touch()
    script = 'source "$1"; COMP_LINE="${*:2}"; COMP_POINT=${#COMP_LINE}; _trc "$2" "${!#}"'
    script += '; printf "%s\\n" "${COMPREPLY[@]}"'
    bash = ["bash", "-c", script, "bash", from_deb / "share/bash-completion/completions/trc"]
    assert run(*bash, from_deb / "bin/trc", "eve") == "events\n"
    assert run(*bash, from_deb / "bin/trc", "events", "my", cwd=tmp_path) == "my dump.bin\n"


def test_zsh_completes_options(from_deb):
    script = 'compadd() { print -l -- "${@:2}"; }; words=("$2" events --js) CURRENT=3 PREFIX=--js'
    script += '; () { source "$1" } "$1"'
    completer = from_deb / "share/zsh/vendor-completions/_trc"
    assert run("zsh", "-fc", script, "zsh", completer, from_deb / "bin/trc") == "--json\n"
