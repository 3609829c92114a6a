STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def play():
    n = int(input())
    moves = input().split()
    field = [input().split() for _ in range(n)]
    coal = sum(row.count("c") for row in field)
    r = next(i for i in range(n) if "s" in field[i])
    c = field[r].index("s")
    for move in moves:
        dr, dc = STEPS[move]
        if 0 <= r + dr < n and 0 <= c + dc < n:
            r, c = r + dr, c + dc
        if field[r][c] == "e":
            return "Game over!", r, c
        if field[r][c] == "c":
            field[r][c] = "*"
            coal -= 1
            if coal == 0:
                return "You collected all coals!", r, c
    return f"{coal} coals left.", r, c


message, r, c = play()
print(f"{message} ({r}, {c})")
