n = int(input())
commands = input().split()
field = [input().split() for i in range(n)]
coals = 0
for i in range(n):
    coals = coals + field[i].count("c")
    if "s" in field[i]:
        row = i
        col = field[i].index("s")

for command in commands:
    if command == "up" and row > 0:
        row = row - 1
    elif command == "down" and row < n:
        row = row + 1
    elif command == "left" and col > 0:
        col = col - 1
    elif command == "right" and col < n:
        col = col + 1

    if field[row][col] == "e":
        print(f"Game over! ({row}, {col})")
        break
    if field[row][col] == "c":
        field[row][col] = "*"
        coals = coals - 1
        if coals == 0:
            print(f"You collected all coals! ({row}, {col})")
            break
else:
    print(f"{coals} coals left. ({row}, {col})")
