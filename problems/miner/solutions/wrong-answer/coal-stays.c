// Never clears a coal's cell, so stepping there again takes the same coal twice.
#include <stdio.h>
#include <string.h>

static char moves[8192];
static char field[100][100];

int main(void) {
    int size, row = 0, col = 0, coals = 0;
    if (scanf("%d", &size) != 1 || getchar() != '\n' || !fgets(moves, sizeof moves, stdin)) return 1;
    for (int r = 0; r < size; r++) {
        for (int c = 0; c < size; c++) {
            if (scanf(" %c", &field[r][c]) != 1) return 1;
            if (field[r][c] == 'c') coals++;
            if (field[r][c] == 's') {
                row = r;
                col = c;
            }
        }
    }

    for (char *move = strtok(moves, " \n"); move != NULL; move = strtok(NULL, " \n")) {
        int next_row = row + (*move == 'd') - (*move == 'u');
        int next_col = col + (*move == 'r') - (*move == 'l');
        if (next_row < 0 || next_row >= size || next_col < 0 || next_col >= size) continue;
        row = next_row;
        col = next_col;
        if (field[row][col] == 'e') {
            printf("Game over! (%d, %d)\n", row, col);
            return 0;
        }
        if (field[row][col] == 'c' && --coals == 0) {
            printf("You collected all coals! (%d, %d)\n", row, col);
            return 0;
        }
    }
    printf("%d coals left. (%d, %d)\n", coals, row, col);
    return 0;
}
