# A cell that has overloaded keeps counting signals instead of staying at 0.
height, width = map(int, input().split())
grid = [[int(digit) for digit in input()] for _ in range(height)]
start_row, start_col = map(int, input().split())

signals = [(start_row, start_col)]
while signals:
    row, col = signals.pop()
    grid[row][col] += 1
    if grid[row][col] > 9:
        grid[row][col] = 0
        for r in range(max(row - 1, 0), min(row + 2, height)):
            for c in range(max(col - 1, 0), min(col + 2, width)):
                if (r, c) != (row, col):
                    signals.append((r, c))

for cells in grid:
    print("".join(map(str, cells)))
