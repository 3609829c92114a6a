letters = input()
best = length = 1
for i in range(1, len(letters)):
    length = length + 1 if letters[i] == letters[i - 1] else 1
    best = max(best, length)
print(best)
