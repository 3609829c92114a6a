w = input()
best = length = 1
for i in range(1, len(w)):
    length = length + 1 if w[i] == w[i - 1] else 1
    best = max(best, length)
print(best)
