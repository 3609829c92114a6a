rows, cols = map(int, input().split())
grid = [input().split() for _ in range(rows)]


def is_square(r, c):
    return len({grid[r][c], grid[r][c + 1], grid[r + 1][c], grid[r + 1][c + 1]}) == 1


print(sum(is_square(r, c) for r in range(rows - 1) for c in range(cols - 1)))
