size = input().split()
rows = int(size[0])
cols = int(size[1])
table = [input().split() for i in range(rows)]

# try every top left corner with every bottom right corner
answer = 0
for top in range(rows):
    for left in range(cols):
        for bottom in range(top, rows):
            for right in range(cols):
                if bottom - top == 1 and right - left == 1:
                    letters = table[top][left] + table[top][right] + table[bottom][left] + table[bottom][right]
                    if letters == letters[0] * 4:
                        answer = answer + 1
print(answer)
