line = input()
best = length = 1
for i in range(1, len(line)):
    length = length + 1 if line[i] == line[i - 1] else 1
    best = max(best, length)
print(best)
