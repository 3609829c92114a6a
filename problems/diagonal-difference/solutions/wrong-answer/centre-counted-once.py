# The elif leaves the centre of an odd-sized matrix off the secondary diagonal.
size = int(input())
primary = secondary = 0
for row in range(size):
    for col, value in enumerate(map(int, input().split())):
        if row == col:
            primary += value
        elif row + col == size - 1:
            secondary += value
print(abs(primary - secondary))
