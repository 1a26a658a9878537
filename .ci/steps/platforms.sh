#!/usr/bin/env bash
# The published crates pass clippy for Windows and macOS. Nothing is linked or run.
set -euo pipefail

# conda-forge does not have every one of these packages for our minimum version.
version=1.96.0
targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)

# A standard library fits only the compiler that built it, so both come from conda-forge.
toolchain=$PWD/target/ci/rust-$version
if [ ! -x "$toolchain/bin/cargo-clippy" ]; then
    packages=("rust=$version")
    for target in x86_64-unknown-linux-gnu "${targets[@]}"; do packages+=("rust-std-$target=$version"); done
    micromamba create --yes --prefix "$toolchain" --channel conda-forge --no-deps "${packages[@]}"
fi

# The C of SQLite and ring needs each platform's SDK, and a check has no use for it. The cc crate only wants to find
# the archive afterwards.
export TARGET_CC=true TARGET_AR=$toolchain/bin/empty-archive
cat >"$TARGET_AR" <<'END'
#!/bin/sh
case $1 in -out:*) touch "${1#-out:}" ;; esac
END
chmod +x "$TARGET_AR"
PATH=$toolchain/bin:$PATH cargo clippy --quiet --locked --target-dir target/ci/platforms "${targets[@]/#/--target=}" \
    --workspace --exclude tablepro-tests --all-features -- -D warnings
