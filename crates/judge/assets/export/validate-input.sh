#!/bin/sh
# The validator accepts with 0 or 42; an ICPC system wants 42 alone.
"$(dirname "$0")/validator/run" "$@"
case $? in
0 | 42) exit 42 ;;
*) exit 43 ;;
esac
