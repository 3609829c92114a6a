# Zigzags, filling every second row from right to left.
rows, cols = map(int, input().split())
snake = input() * (rows * cols)
for row in range(rows):
    cells = snake[row * cols : (row + 1) * cols]
    print(cells[::-1] if row % 2 else cells)
