height, width = (int(value) for value in input().split())
rows = [[int(value) for value in input().split()] for _ in range(height)]

record = float("-inf")
winner = []
for top in range(height - 2):
    for left in range(width - 2):
        square = [rows[top + step][left : left + 3] for step in range(3)]
        score = sum(square[0]) + sum(square[1]) + sum(square[2])
        if score > record:
            record, winner = score, square

print(f"Sum = {record}")
for line in winner:
    print(" ".join(str(value) for value in line))
