#include <stdio.h>

int a[100][100];

int main() {
    int n, m, max = 0, x = 0, y = 0;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            scanf("%d", &a[i][j]);
    for (int i = 0; i < n - 2; i++)
        for (int j = 0; j < m - 2; j++) {
            int s = 0;
            for (int k = i; k < i + 3; k++)
                s += a[k][j] + a[k][j + 1] + a[k][j + 2];
            if (s > max) { max = s; y = i; x = j; }
        }
    printf("Sum = %d\n", max);
    for (int i = y; i < y + 3; i++) {
        for (int j = x; j < x + 3; j++)
            printf("%d ", a[i][j]);
        printf("\n");
    }
    return 0;
}
