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

missing_of() {
    local installed package
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package; do
        grep -qxF "installed $package" <<<"$installed" || echo "$package"
    done
}

name_what_is_missing() {
    local tool missing=()
    for tool in cc meson ninja pkg-config; do
        command -v "$tool" >/dev/null || missing+=("$tool")
    done
    if command -v pkg-config >/dev/null; then
        for tool in $(packages_of pkg-config); do
            pkg-config --exists "$tool" || missing+=("$tool (development files)")
        done
    fi
    [ ${#missing[@]} = 0 ] && return
    echo "This is not Debian or Ubuntu, so please install these yourself:" >&2
    printf '  %s\n' "${missing[@]}" >&2
    exit 2
}

# Installs the missing packages of some groups. Those that this release does not have are named and left out:
# only Debian has LLVM 22 so far, and the tests that need it say that they were skipped.
install_groups() {
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        name_what_is_missing
        return
    fi
    local wanted package available=() unavailable="$root/build/unavailable-packages"
    read -ra wanted <<<"$(packages_of "$@")"
    mapfile -t wanted < <(missing_of "${wanted[@]}" | grep -vxFf <(cat "$unavailable" 2>/dev/null))
    [ ${#wanted[@]} = 0 ] && return
    echo "Installing ${wanted[*]}" >&2
    as_root apt-get update -qq >&2
    mkdir -p "$root/build"
    for package in "${wanted[@]}"; do
        if [[ $package != *-22* ]] || apt-cache show "$package" >/dev/null 2>&1; then
            available+=("$package")
        else
            echo "This release has no $package; going on without it." >&2
            echo "$package" >>"$unavailable"
        fi
    done
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${available[@]}" >&2
    # What was just installed may switch on an optional part.
    rm -f "$root"/build*/build.ninja
}

# build DIRECTORY [MESON OPTION...]; quiet unless it fails.
build() {
    local directory="$root/$1" log again=()
    shift
    [ -d "$directory/meson-private" ] && again=(--wipe)
    if [ ! -f "$directory/build.ninja" ]; then
        echo "Building in $directory" >&2
        log=$(meson setup "${again[@]}" "$@" "$directory" "$root" 2>&1) || { echo "$log" >&2; exit 2; }
    elif [ $# -gt 0 ]; then
        meson configure "$@" "$directory" >/dev/null
    fi
    log=$(ninja -C "$directory" 2>&1) || { echo "$log" >&2; exit 2; }
}
