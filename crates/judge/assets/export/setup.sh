#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder's image. Remove the languages that you do not take.
set -euo pipefail
source_dir="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"

missing=()
need() { command -v "$1" >/dev/null || missing+=("${@:2}"); }
need gcc gcc libc6-dev
need g++ g++
need python3 python3
need javac default-jdk-headless
need node nodejs
need go golang-go
need rustc rustc
command -v dotnet >/dev/null || need mcs mono-mcs libmono-system-numerics4.0-cil

# Some of these are large, so each is installed only if the machine that exported this had it.
exported_with() { [[ $(<"$source_dir/toolchains.json") == *"\"$1\":"* ]]; }
if exported_with typescript; then need tsc node-typescript; fi
if exported_with kotlin; then need kotlinc kotlin; fi
if exported_with haskell; then need ghc ghc; fi
if exported_with ruby; then need ruby ruby; fi
if exported_with php; then need php php-cli php-mbstring; fi
if exported_with r; then need Rscript r-base-core; fi
if exported_with pascal; then need fpc fp-compiler; fi
if exported_with sql; then need sqlite3 sqlite3; fi

# The test frameworks and the tools that the problems use.
if [ -f "$source_dir/packages.txt" ]; then
    while read -r package; do
        dpkg -s "$package" >/dev/null 2>&1 || missing+=("$package")
    done <"$source_dir/packages.txt"
fi

if [ ${#missing[@]} -gt 0 ]; then
    export DEBIAN_FRONTEND=noninteractive
    { apt-get update && apt-get install --yes --no-install-recommends "${missing[@]}"; } ||
        echo "warning: could not install ${missing[*]}; work that needs them will be left ungraded" >&2
fi

chmod +x "$source_dir/judge" "$source_dir/run_autograder"
if ! "$source_dir/judge" --version; then
    echo "error: judge does not start on this image; choose a newer base image, or export with a static build" >&2
    exit 1
fi

run_judge() { "$source_dir/judge" --isolation "${JUDGE_ISOLATION:-auto}" "$@"; }

# A sandbox that does not work must show now, and not when the first student hands in. The trial needs no toolchain.
trial="$(mktemp -d)"
trap 'rm -rf "$trial"' EXIT
mkdir "$trial/trial"
echo "2 3" >"$trial/trial/1.in"
echo "5" >"$trial/trial/1.out"
printf '%s\n' '#!/bin/sh' 'read -r a b' "echo \$((a + b))" >"$trial/add"
if ! run_judge -C "$trial" run ./trial ./add; then
    echo "error: judge cannot run a trial program in its sandbox on this image, so it could grade nothing" >&2
    exit 1
fi

run_judge -C "$source_dir/course" check-toolchains "$source_dir/toolchains.json"

if [ -f "$source_dir/problems-to-try.txt" ]; then
    mapfile -t problems <"$source_dir/problems-to-try.txt"
    run_judge -C "$source_dir/course" verify -- "${problems[@]}" ||
        echo "warning: a suite or a check does not work on this image; install what it needs in setup.sh" >&2
fi
