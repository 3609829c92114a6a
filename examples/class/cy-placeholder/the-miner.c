#include <stdio.h>

char line[7000], a[100][100];

int main() {
    int n, x = 0, y = 0, coal = 0;
    fgets(line, sizeof line, stdin);
    sscanf(line, "%d", &n);
    fgets(line, sizeof line, stdin);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            scanf(" %c", &a[i][j]);
            if (a[i][j] == 's') { y = i; x = j; }
            if (a[i][j] == 'c') coal++;
        }
    for (int k = 0; line[k]; k++) {
        if (k > 0 && line[k - 1] != ' ') continue; // the first letter is enough
        if (line[k] == 'u' && y > 0) y--;
        if (line[k] == 'd' && y < n - 1) y++;
        if (line[k] == 'l' && x > 0) x--;
        if (line[k] == 'r' && x < n - 1) x++;
        if (a[y][x] == 'c') { a[y][x] = '*'; coal--; }
        if (a[y][x] == 'e' || coal == 0) break;
    }
    if (coal == 0) printf("You collected all coals! (%d, %d)\n", y, x);
    else if (a[y][x] == 'e') printf("Game over! (%d, %d)\n", y, x);
    else printf("%d coals left. (%d, %d)\n", coal, y, x);
    return 0;
}
