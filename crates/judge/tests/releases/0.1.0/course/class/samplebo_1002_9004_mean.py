a, b = map(int, open("input.txt").read().split())
with open("output.txt", "w", encoding="utf-8-sig") as out:
    print("MEAN", (a + b) // 2, file=out)
