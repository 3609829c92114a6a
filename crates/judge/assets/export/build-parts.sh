#!/bin/sh
# Builds each program in a folder beside this script.
set -e
cd "$(dirname "$0")"
for part in */; do
    if [ -f "${part}build" ]; then (cd "$part" && chmod +x build && ./build); fi
    if [ -f "${part}run" ]; then chmod +x "${part}run"; fi
done
