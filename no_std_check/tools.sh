# Finds or fetches the toolchains and emulators. Source it; what it fetches goes in $TOOLS.

TOOLS=${SPHERULE_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/spherule}
MSRV=1.89.0

fail() {
    echo "error: $*" >&2
    exit 1
}

have() { command -v "$1" >/dev/null; }

# conda_prefix NAME ADVICE PACKAGE...: makes $TOOLS/NAME from conda-forge, unless it is there.
conda_prefix() {
    local prefix=$TOOLS/$1 advice=$2
    shift 2
    [ -e "$prefix/.complete" ] && return
    have micromamba || fail "$advice, or install micromamba so that conda-forge can stand in"
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >&2 ||
        fail "conda-forge did not give $*; $advice"
    touch "$prefix/.complete"
}

# with_msrv ADVICE COMMAND...: runs the command with the oldest supported Rust first on PATH.
with_msrv() {
    conda_prefix msrv "$1" rust=$MSRV rust-std-aarch64-unknown-linux-gnu=$MSRV \
        rust-std-wasm32-unknown-unknown=$MSRV
    PATH=$TOOLS/msrv/bin:$PATH "${@:2}"
}

# cargo_for TARGET COMMAND ARGUMENT...: runs a cargo that has the target's standard library.
# Where that must be built, CORE may list more of it than `core`.
cargo_for() {
    local target=$1 advice="run 'rustup target add $1'"
    local arguments=("$2" --target "$1" "${@:3}")
    if [ -d "$(rustc --print target-libdir --target "$target")" ]; then
        cargo "${arguments[@]}"
    elif [[ $target == *-none-* || $target == *-nuttx-* ]]; then
        conda_prefix stable "$advice" rust=1.95.0 rust-src=1.95.0
        PATH=$TOOLS/stable/bin:$PATH RUSTC_BOOTSTRAP=1 cargo "$2" -Zbuild-std="${CORE:-core}" "${arguments[@]:1}"
    else
        with_msrv "$advice" cargo "${arguments[@]}"
    fi
}

# need PROGRAM PACKAGE...: fails unless the program is there, or can be unpacked from Debian's
# packages. Unpacking needs no root, and cannot remove a package as installing QEMU may.
need() {
    local program=$1 root=$TOOLS/debian
    shift
    have "$program" && return
    if [ ! -x "$root/usr/bin/$program" ] && have apt-get; then
        mkdir -p "$root/debs"
        (
            cd "$root/debs" &&
                apt-get -s install --no-install-recommends "$@" | awk '/^Inst/ { print $2 }' |
                xargs -r apt-get -qq download && for deb in *.deb; do dpkg -x "$deb" "$root"; done
            rm -f "$root"/debs/*.deb
        ) >"$root/log" 2>&1 || true
    fi
    [ -x "$root/usr/bin/$program" ] || fail "$program is missing: install $*"
}

# launch PROGRAM ARGUMENT...: runs a program that `need` found, and stops it if it hangs. The limit
# is in processor time, so that a busy machine does not trip it, with a far longer one by the clock.
launch() {
    local root=$TOOLS/debian lib=lib/$(uname -m)-linux-gnu limit=${SPHERULE_TIME_LIMIT:-300} status=0
    local command=("$@")
    have "$1" || command=(env "LD_LIBRARY_PATH=$root/usr/$lib:$root/$lib" "$root/usr/bin/$1" "${@:2}")
    (ulimit -c 0 && ulimit -S -t "$limit" && timeout $((5 * limit)) "${command[@]}" </dev/null) || status=$?
    # These are the codes for `timeout` and for the signal SIGXCPU.
    if [ $status = 124 ] || [ $status = 152 ]; then
        echo "error: $1 timed out; SPHERULE_TIME_LIMIT is $limit seconds" >&2
    elif [ $status != 0 ]; then
        echo "error: $1 exited with status $status" >&2
    fi
    return $status
}
