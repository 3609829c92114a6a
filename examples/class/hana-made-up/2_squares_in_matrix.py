import sys

n, m, *values = sys.stdin.read().split()
n, m = int(n), int(m)
corners = [r * m + c for r in range(n - 1) for c in range(m - 1)]
print(len([i for i in corners if values[i] == values[i + 1] == values[i + m] == values[i + m + 1]]))
