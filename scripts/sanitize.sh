# shellcheck shell=bash
# Sourced after setup.sh, from the repository's root: the sanitized builds of scripts/test and scripts/fuzz.

export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1:exitcode=99 ASAN_OPTIONS=exitcode=99 G_SLICE=always-malloc
export TSAN_OPTIONS=exitcode=99

has_libfuzzer() {
    command -v clang-22 >/dev/null && compgen -G "$(clang-22 -print-resource-dir)/lib/*/libclang_rt.fuzzer*" >/dev/null
}

# build_sanitized [MESON OPTION...]: under ASan and UBSan. With clang 22, it holds the fuzzers too.
build_sanitized() {
    local options=("$@" '-Db_sanitize=address,undefined' -Doptimization=1 -Ddebug=true -Db_lundef=false)
    if has_libfuzzer; then
        # Meson changes its compiler only when it starts afresh.
        grep -qs clang-22 build-sanitize/build.ninja || rm -f build-sanitize/build.ninja
        CC=clang-22 build build-sanitize "${options[@]}" -Dfuzzers=true
    else
        build build-sanitize "${options[@]}"
    fi
}

# GCC 12's ThreadSanitizer cannot start under the address randomisation of newer kernels, so clang's is preferred.
build_thread_sanitized() {
    CC=$(command -v clang-22 || echo "${CC:-cc}") build build-sanitize-threads -Db_sanitize=thread -Doptimization=1 \
        -Ddebug=true -Db_lundef=false -Dviewer=disabled
}
