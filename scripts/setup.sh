# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# The Debian packages of some groups in scripts/packages.
packages_of() {
    local group
    for group; do
        sed -n "s/^$group: *//p" "$root/scripts/packages"
    done | xargs
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# An entry such as "llvm-22|llvm-21" is there if any of its packages is.
missing_of() {
    local installed entry
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' 2>/dev/null)
    for entry; do
        grep -qxE "installed ($entry)" <<<"$installed" || echo "$entry"
    done
}

# The first package of an entry that this release of the distribution has.
available_of() {
    local package
    for package in ${1//|/ }; do
        [ -z "$(apt-cache madison "$package")" ] || { echo "$package" && return; }
    done
    return 1
}

require_build_tools() {
    local tool missing=()
    for tool in "${CC:-cc}" meson ninja pkg-config; do
        command -v "${tool%% *}" >/dev/null || missing+=("$tool")
    done
    for tool in $(packages_of pkg-config); do
        pkg-config --exists "${tool%|*}" 2>/dev/null || pkg-config --exists "${tool#*|}" 2>/dev/null ||
            missing+=("${tool%|*} (development files)")
    done
    [ ${#missing[@]} = 0 ] && return
    echo "wavesim cannot be built until these are installed:" >&2
    printf '  %s\n' "${missing[@]}" >&2
    exit 2
}

# Installs the missing packages of some groups. One that cannot be had is named once, and then left out for as
# long as the build can do without it; the tests that need it say that they were skipped.
install_groups() {
    local entries entry package wanted=() absent=() given_up="$root/build/unavailable-packages"
    command -v apt-get >/dev/null || { require_build_tools && return; }
    read -ra entries <<<"$(packages_of "$@")"
    mapfile -t entries < <(missing_of "${entries[@]}" | grep -vxFf <(cat "$given_up" 2>/dev/null))
    [ ${#entries[@]} = 0 ] && return

    echo "Installing ${entries[*]%%|*}" >&2
    # One broken source among the user's must not stop the rest.
    as_root apt-get update -qq >&2 || true
    for entry in "${entries[@]}"; do
        if package=$(available_of "$entry"); then wanted+=("$package"); else absent+=("$entry"); fi
    done
    if [ ${#wanted[@]} -gt 0 ]; then
        if as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${wanted[@]}" >&2; then
            # What was just installed may switch on an optional part.
            rm -f "$root"/build*/build.ninja
        else
            echo "That failed. As root, run: apt-get install ${wanted[*]}" >&2
            absent=("${entries[@]}")
        fi
    fi
    [ ${#absent[@]} = 0 ] && return
    require_build_tools
    echo "Going on without ${absent[*]%%|*}. To try again, delete $given_up." >&2
    mkdir -p "$root/build"
    printf '%s\n' "${absent[@]}" >>"$given_up"
}

quietly() {
    local log
    log=$("$@" 2>&1) || { echo "$log" >&2 && exit 2; }
}

# build DIRECTORY [MESON OPTION...]; quiet unless it fails.
build() {
    local directory="$root/$1" lock again=()
    shift
    mkdir -p "$directory"
    # Several scripts may be started at once, and two ninjas in one folder spoil it.
    exec {lock}<"$directory"
    flock "$lock"
    [ -f "$directory/meson-private/coredata.dat" ] && again=(--wipe)
    if [ ! -f "$directory/build.ninja" ]; then
        echo "Building in $directory" >&2
        quietly meson setup "${again[@]}" "$@" "$directory" "$root"
    elif [ $# -gt 0 ]; then
        quietly meson configure "$@" "$directory"
    fi
    quietly ninja -C "$directory"
    exec {lock}<&-
}
