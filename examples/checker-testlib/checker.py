"""testlib convention: `checker INPUT OUTPUT ANSWER`. Exit 0 accepts, 1 rejects and 7 gives points."""

import sys
from pathlib import Path

n, printed = int(Path(sys.argv[1]).read_text()), Path(sys.argv[2]).read_bytes().strip()

divisor = int(printed) if printed.isdigit() and len(printed) < 10 else 0
if divisor in (0, 1, n) or n % divisor:
    print(f"expected a proper divisor of {n}", file=sys.stderr)
    sys.exit(1)
if any(divisor % factor == 0 for factor in range(2, int(divisor**0.5) + 1)):
    print(f"points 0.5 {divisor} is not prime", file=sys.stderr)
    sys.exit(7)
