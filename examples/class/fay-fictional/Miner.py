size = int(input())
route = input().split()
cells = "".join(input().replace(" ", "") for _ in range(size))
row, column = divmod(cells.index("s"), size)
total = cells.count("c")
taken = set()

result = ""
for step in route:
    row = min(max(row + (step == "down") - (step == "up"), 0), size - 1)
    column = min(max(column + (step == "right") - (step == "left"), 0), size - 1)
    if cells[row * size + column] == "c":
        taken.add((row, column))
    if len(taken) == total:
        result = "You collected all coals!"
        break
    if cells[row * size + column] == "e":
        result = "Game over!"
        break

print(result or f"{total - len(taken)} coals left.", (row, column))
