rows, cols = [int(x) for x in input().split()]
matrix = []
for i in range(rows):
    matrix.append([int(x) for x in input().split()])

best = None
for i in range(rows - 2):
    for j in range(cols - 2):
        total = sum(matrix[i][j : j + 3] + matrix[i + 1][j : j + 3] + matrix[i + 2][j : j + 3])
        if best is None or total > best:
            best = total
            best_i = i
            best_j = j

print("Sum = " + str(best))
for i in range(best_i, best_i + 3):
    print(matrix[i][best_j], matrix[i][best_j + 1], matrix[i][best_j + 2])
