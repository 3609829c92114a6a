"""ICPC convention: `checker INPUT ANSWER FEEDBACK/ < OUTPUT`. Exit 42 accepts and 43 rejects."""

import sys
from pathlib import Path

n = int(Path(sys.argv[1]).read_text())
feedback = Path(sys.argv[3])
printed = sys.stdin.buffer.read().strip()

divisor = int(printed) if printed.isdigit() and len(printed) < 10 else 0
if not 1 < divisor < n or n % divisor:
    (feedback / "teammessage.txt").write_text(f"expected a proper divisor of {n}")
    sys.exit(43)
if any(divisor % factor == 0 for factor in range(2, int(divisor**0.5) + 1)):
    (feedback / "teammessage.txt").write_text(f"{divisor} is not prime")
    (feedback / "score_multiplier.txt").write_text("0.5")
sys.exit(42)
