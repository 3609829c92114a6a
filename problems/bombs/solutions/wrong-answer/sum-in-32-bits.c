// Adds up the living cells in 32 bits, which overflows on a large matrix.
#include <stdio.h>

// A border of unused cells spares the bounds checks.
static int matrix[1002][1002];

int main(void) {
    int size, bomb_row, bomb_col;
    if (scanf("%d", &size) != 1) return 1;
    for (int row = 1; row <= size; row++)
        for (int col = 1; col <= size; col++)
            if (scanf("%d", &matrix[row][col]) != 1) return 1;

    while (scanf("%d,%d", &bomb_row, &bomb_col) == 2) {
        int power = matrix[bomb_row + 1][bomb_col + 1];
        if (power <= 0) continue;
        for (int row = bomb_row; row < bomb_row + 3; row++)
            for (int col = bomb_col; col < bomb_col + 3; col++)
                if (matrix[row][col] > 0) matrix[row][col] -= power;
    }

    int alive = 0;
    unsigned sum = 0;
    for (int row = 1; row <= size; row++) {
        for (int col = 1; col <= size; col++) {
            if (matrix[row][col] > 0) {
                alive++;
                sum += matrix[row][col];
            }
        }
    }
    printf("Alive cells: %d\nSum: %u\n", alive, sum);
    for (int row = 1; row <= size; row++)
        for (int col = 1; col <= size; col++) printf("%d%c", matrix[row][col], col < size ? ' ' : '\n');
    return 0;
}
