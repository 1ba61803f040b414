# shellcheck shell=bash
# For scripts that download from the machine's own Debian mirror, and leave the system as it is.

# Makes $work, which goes when the script ends, and the command "${apt[@]}", for which nothing is
# installed. It downloads packages into $work/download.
#
#   start_apt deb|deb-src [RELEASE]
start_apt() {
    local own
    own=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    mkdir -p "$work"/{lists/partial,parts,cache,download/partial}
    touch "$work/status"
    apt-get indextargets --no-release-info --format "$1 \$(REPO_URI) ${2:-$own} \$(COMPONENT)" \
        'Created-By: Packages' "Release: $own" 'Component: main' | sort -u >"$work/sources.list"
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list"
        -o "Dir::Etc::SourceParts=$work/parts" -o "Dir::State::Lists=$work/lists"
        -o "Dir::State::Status=$work/status" -o "Dir::Cache=$work/cache"
        -o "Dir::Cache::Archives=$work/download" -o "APT::Sandbox::User=$(id -un)"
        -o Acquire::Languages=none -o Debug::NoLocking=true)
    "${apt[@]}" --error-on=any update
}
