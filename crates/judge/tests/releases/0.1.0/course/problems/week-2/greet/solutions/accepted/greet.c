#include <stdio.h>

int main(void) {
    int bytes = 0;
    while (getchar() != EOF) bytes++;
    printf("%d\nÉTÉ\nHELLO\n", bytes);
    return 0;
}
