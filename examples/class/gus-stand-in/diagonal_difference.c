#include <stdio.h>
#include <stdlib.h>

int main()
{
    int n, number, sum1 = 0, sum2 = 0;
    scanf("%d", &n);
    for (int k = 0; k < n * n; k++)
    {
        scanf("%d", &number);
        if (k / n == k % n) sum1 += number;
        if (k / n + k % n == n - 1) sum2 += number;
    }
    printf("%d", abs(sum1 - sum2));
}
