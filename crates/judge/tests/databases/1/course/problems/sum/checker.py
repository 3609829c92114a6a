"""It fails where a program prints `boom`, which is a judge error."""

import sys
from pathlib import Path

printed = sys.stdin.read().split()
if printed == ["boom"]:
    sys.exit(1)
sys.exit(42 if printed == Path(sys.argv[2]).read_text().split() else 43)
