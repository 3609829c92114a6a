height, width = (int(value) for value in input().split())
rows = [input().replace(" ", "") for _ in range(height)]
squares = 0
for upper, lower in zip(rows, rows[1:]):
    for left in range(width - 1):
        if upper[left : left + 2] == lower[left : left + 2] == upper[left] * 2:
            squares += 1
print(squares)
