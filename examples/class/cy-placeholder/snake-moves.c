#include <stdio.h>
#include <string.h>

char word[32];
int m, len, pos;

void print_row() {
    for (int j = 0; j < m; j++)
        putchar(word[pos++ % len]);
    putchar('\n');
}

int main() {
    int n, row = 1;
    scanf("%d %d %s", &n, &m, word);
    len = strlen(word);
    print_row();
    do {
        print_row();
        row++;
    } while (row != n && row < 10000000); // the second check is so it can't hang
    return 0;
}
