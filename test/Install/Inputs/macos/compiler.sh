#!/usr/bin/env bash
# Zig's compiler for macOS on arm64.
#
# usage: compiler.sh cc|c++ ARGUMENT...
set -euo pipefail

# Zig's linker ignores a list of exports, so libgpuidx_compile goes to LLVM's, which takes
# Apple's options. There is no LLVM and no libc++ to give it, so their symbols stay undefined.
if [[ $* = *-exported_symbols_list* ]]; then
  system=$(python-zig env | sed -n 's/.*\.lib_dir = "\(.*\)",/\1/p')/libc/darwin
  exec clang++ --target=arm64-apple-macos13 -fuse-ld=lld -nostdlib++ -L"$system" \
    -Wl,-undefined,dynamic_lookup "${@:2}"
fi
exec python-zig "$1" -target aarch64-macos.13.0 -g0 -fno-sanitize=undefined "${@:2}"
