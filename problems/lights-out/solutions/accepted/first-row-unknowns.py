# Correct: carries the first row's presses down the grid as bit sets held in integers.
def is_solvable(size, lights, faulty):
    # Bit 0 of a sum is its constant term, and bit c + 1 stands for the press in column c of the first row.
    presses = [[0] * size, [2 << col for col in range(size)]]
    for row in lights:
        above, here = presses[-2], [0, *presses[-1], 0]
        presses.append([int(row[c]) ^ above[c] ^ here[c] ^ here[c + 1] ^ here[c + 2] for c in range(size)])

    pivots = {}
    for equation in presses[-1] + [presses[row][col - 1] for row, col in faulty]:
        while equation.bit_length() in pivots:
            equation ^= pivots[equation.bit_length()]
        if equation == 1:
            return False
        if equation:
            pivots[equation.bit_length()] = equation
    return True


for _ in range(int(input())):
    size, faults = map(int, input().split())
    lights = [input() for _ in range(size)]
    faulty = [tuple(map(int, input().split())) for _ in range(faults)]
    print("YES" if is_solvable(size, lights, faulty) else "NO")
