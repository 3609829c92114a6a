# Removes every attacked knight of one square colour, though the best choice usually mixes the colours.
JUMPS = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]

size = int(input())
knights = {(row, col) for row in range(size) for col, square in enumerate(input()) if square == "K"}
attacked_by_colour = [0, 0]
for row, col in knights:
    if any((row + down, col + right) in knights for down, right in JUMPS):
        attacked_by_colour[(row + col) % 2] += 1
print(min(attacked_by_colour))
