s = input()
best = length = 1
for i in range(1, len(s)):
    if s[i] == s[i - 1]:
        length += 1
    else:
        best = max(best, length)
        length = 1
print(best)
