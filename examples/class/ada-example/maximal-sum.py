n, m = map(int, input().split())
grid = [list(map(int, input().split())) for _ in range(n)]
blocks = ([row[c : c + 3] for row in grid[r : r + 3]] for r in range(n - 2) for c in range(m - 2))
best = max(blocks, key=lambda block: sum(map(sum, block)))
print("Sum =", sum(map(sum, best)))
for row in best:
    print(*row)
