// The best sum starts at 0, so no block wins when every sum is negative.
#include <stdio.h>

static int matrix[100][100];

int main(void) {
    int rows, cols;
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++)
            if (scanf("%d", &matrix[row][col]) != 1) return 1;

    int best = 0, top = 0, left = 0;
    for (int row = 0; row + 3 <= rows; row++) {
        for (int col = 0; col + 3 <= cols; col++) {
            int sum = 0;
            for (int cell = 0; cell < 9; cell++) sum += matrix[row + cell / 3][col + cell % 3];
            if (sum > best) {
                best = sum;
                top = row;
                left = col;
            }
        }
    }

    printf("Sum = %d\n", best);
    for (int row = top; row < top + 3; row++)
        printf("%d %d %d\n", matrix[row][left], matrix[row][left + 1], matrix[row][left + 2]);
    return 0;
}
