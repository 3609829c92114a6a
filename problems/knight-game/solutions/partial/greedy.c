// Keeps removing the knight with the most attacks, which on many boards removes more than the minimum.
#include <stdio.h>

static const int JUMPS[8][2] = {{-2, -1}, {-2, 1}, {-1, -2}, {-1, 2}, {1, -2}, {1, 2}, {2, -1}, {2, 1}};
static char board[29][30];
static int size;

static int has_knight(int row, int col) {
    return row >= 0 && row < size && col >= 0 && col < size && board[row][col] == 'K';
}

// Returns 0, and removes nothing, once no knight attacks another.
static int remove_busiest_knight(void) {
    int most = 0;
    char *busiest = NULL;
    for (int row = 0; row < size; row++) {
        for (int col = 0; col < size; col++) {
            if (!has_knight(row, col)) continue;
            int attacks = 0;
            for (int jump = 0; jump < 8; jump++) attacks += has_knight(row + JUMPS[jump][0], col + JUMPS[jump][1]);
            if (attacks > most) {
                most = attacks;
                busiest = &board[row][col];
            }
        }
    }
    if (busiest == NULL) return 0;
    *busiest = '0';
    return 1;
}

int main(void) {
    if (scanf("%d", &size) != 1) return 1;
    for (int row = 0; row < size; row++)
        if (scanf("%29s", board[row]) != 1) return 1;

    int removed = 0;
    while (remove_busiest_knight()) removed++;
    printf("%d\n", removed);
    return 0;
}
