height, width = (int(value) for value in input().split())
text = input()
for row in range(height):
    line = [text[(row * width + step) % len(text)] for step in range(width)]
    if row % 2 == 1:
        line.reverse()
    print("".join(line))
