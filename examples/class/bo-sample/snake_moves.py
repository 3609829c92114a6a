rows, cols = [int(x) for x in input().split()]
word = input()

index = 0
for i in range(rows):
    line = ""
    for j in range(cols):
        line += word[index % len(word)]
        index += 1
    print(line)
