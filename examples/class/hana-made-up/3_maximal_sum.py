import sys

n, m, *values = map(int, sys.stdin.read().split())
corners = [r * m + c for r in range(n - 2) for c in range(m - 2)]
sums = [sum(values[i + r * m + c] for r in range(3) for c in range(3)) for i in corners]
start = corners[sums.index(max(sums))]
print("Sum =", max(sums))
for i in range(start, start + 3 * m, m):
    print(*values[i : i + 3])
