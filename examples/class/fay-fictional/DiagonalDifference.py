size = int(input())
rows = [[int(value) for value in input().split()] for _ in range(size)]
primary = [row[index] for index, row in enumerate(rows)]
secondary = [row[index] for index, row in enumerate(reversed(rows))]
print(abs(sum(primary) - sum(secondary)))
