text = input()
best = length = 1
for i in range(1, len(text)):
    length = length + 1 if text[i] == text[i - 1] else 1
    best = max(best, length)
print(best)
