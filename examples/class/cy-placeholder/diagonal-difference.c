#include <stdio.h>

int a[100][100];

int main() {
    int n, diff = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            scanf("%d", &a[i][j]);
    for (int i = 0; i < n; i++)
        diff += a[i][i] - a[n - 1 - i][i];
    printf("%d\n", diff);
    return 0;
}
