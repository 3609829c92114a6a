// Measures distance in steps, which makes the blast a diamond: too small from radius 3.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int rows, cols, bomb_row, bomb_col, radius;
    int hits[12] = {0};
    if (scanf("%d %d %d %d %d", &rows, &cols, &bomb_row, &bomb_col, &radius) != 5) return 1;
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++)
            if (abs(row - bomb_row) + abs(col - bomb_col) <= radius) hits[col]++;

    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) putchar(row < hits[col] ? '1' : '0');
        putchar('\n');
    }
    return 0;
}
