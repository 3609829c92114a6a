"""testlib convention: `interactor INPUT OUTPUT ANSWER`, talking on standard input and output."""

import sys
from pathlib import Path

secret = int(Path(sys.argv[1]).read_text())
for _, line in zip(range(10), sys.stdin.buffer):
    if not line.strip().isdigit() or len(line) > 20:
        sys.exit("expected a number")
    if int(line) == secret:
        print("correct", flush=True)
        sys.exit(0)
    print("higher" if int(line) < secret else "lower", flush=True)
sys.exit("the number was not found in 10 guesses")
