rows, cols = [int(x) for x in input().split()]
matrix = []
for i in range(rows):
    matrix.append(input().split())

count = 0
for i in range(1, rows):
    for j in range(1, cols):
        if matrix[i][j] == matrix[i - 1][j] == matrix[i][j - 1] == matrix[i - 1][j - 1]:
            count += 1

print(count)
