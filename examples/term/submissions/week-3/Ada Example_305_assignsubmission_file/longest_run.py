word = input()
best = length = 1
for i in range(1, len(word)):
    length = length + 1 if word[i] == word[i - 1] else 1
    best = max(best, length)
print(best)
