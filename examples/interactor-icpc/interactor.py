"""ICPC convention: `interactor INPUT ANSWER FEEDBACK/`, talking on standard input and output."""

import sys
from pathlib import Path

secret = int(Path(sys.argv[1]).read_text())
for _ in range(10):
    line = sys.stdin.buffer.readline(20).strip()
    if not line.isdigit():
        break
    guess = int(line)
    print("correct" if guess == secret else "higher" if guess < secret else "lower", flush=True)
    if guess == secret:
        sys.exit(42)
Path(sys.argv[3], "teammessage.txt").write_text("the number was not found in 10 guesses")
sys.exit(43)
