# Comparing (sum, row, column) tuples gives a tie to the last block instead of the first.
rows, cols = map(int, input().split())
matrix = [list(map(int, input().split())) for _ in range(rows)]
best, top, left = max(
    (sum(sum(cells[c : c + 3]) for cells in matrix[r : r + 3]), r, c) for r in range(rows - 2) for c in range(cols - 2)
)
print(f"Sum = {best}")
for cells in matrix[top : top + 3]:
    print(*cells[left : left + 3])
