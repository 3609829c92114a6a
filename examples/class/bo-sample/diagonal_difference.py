n = int(input())
matrix = []
for i in range(n):
    matrix.append([int(x) for x in input().split()])

first = 0
second = 0
for i in range(n):
    first += matrix[i][i]
    second += matrix[i][n - i - 1]

print(first - second)
