n = int(input())
knights = []
for i in range(n):
    line = input()
    for j in range(n):
        if line[j] == "K":
            knights.append((i, j))

jumps = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]
attacks = dict.fromkeys(knights, 0)
for i, j in knights:
    for di, dj in jumps:
        if (i + di, j + dj) in attacks:
            attacks[i, j] += 1

# always take away the most dangerous knight
removed = 0
while any(attacks.values()):
    i, j = max(attacks, key=attacks.get)
    del attacks[i, j]
    removed += 1
    for di, dj in jumps:
        if (i + di, j + dj) in attacks:
            attacks[i + di, j + dj] -= 1

print(removed)
