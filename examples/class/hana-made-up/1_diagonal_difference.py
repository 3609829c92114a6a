import sys

n, *values = map(int, sys.stdin.read().split())
print(abs(sum(values[i * n + i] - values[i * n + n - 1 - i] for i in range(n))))
