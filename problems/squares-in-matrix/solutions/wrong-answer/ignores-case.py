# Treats the upper and lower case of a letter as the same character.
rows, cols = map(int, input().split())
matrix = [input().lower().split() for _ in range(rows)]
squares = 0
for r in range(rows - 1):
    for c in range(cols - 1):
        if matrix[r][c] == matrix[r][c + 1] == matrix[r + 1][c] == matrix[r + 1][c + 1]:
            squares += 1
print(squares)
