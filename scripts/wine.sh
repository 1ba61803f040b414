# shellcheck shell=bash
# For scripts that run Windows programs: a Wine of their own, which ends with them.

start_wine() {
    export WINEPREFIX=$PWD/build-checks/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    # Wine takes file names in the locale's encoding.
    export LC_ALL=C.UTF-8
    mkdir -p "$WINEPREFIX"
    # A server that stays spares each program Wine's start-up.
    wineserver --persistent >/dev/null 2>&1 || true
    trap 'wineserver --kill' EXIT
    wine cmd /c exit >/dev/null 2>&1
}
