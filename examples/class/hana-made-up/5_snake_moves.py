import sys

n, m, word = sys.stdin.read().split()
n, m = int(n), int(m)
for r in range(n):
    print(*(word[i % len(word)] for i in range(r * m, r * m + m)), sep="")
