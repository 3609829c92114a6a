import re
import sys
from collections import Counter
from pathlib import Path


def main(arguments: list[str]) -> int:
    if len(arguments) not in (1, 2):
        print("Usage: tally TEXT [REPORT]")
        return 2
    text = Path(arguments[0])
    if not text.exists():
        print(f"there is no file {text}", file=sys.stderr)
        return 1

    common = Path("common-words.txt").read_text().split()
    words = re.findall("[A-Za-z]+", text.read_text())
    counts = Counter(word for word in words if word not in common)
    report = "".join(f"{word} {count}\n" for word, count in sorted(counts.items()))
    if len(arguments) == 1:
        print(report, end="")
    else:
        Path(arguments[1]).write_text(report)
        print(f"{len(counts)} different words")
    return 0


sys.exit(main(sys.argv[1:]))
