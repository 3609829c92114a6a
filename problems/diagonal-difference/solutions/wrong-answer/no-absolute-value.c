// Prints the signed difference, which is negative when the secondary diagonal is the larger.
#include <stdio.h>

int main(void) {
    int size, value;
    long long primary = 0, secondary = 0;
    if (scanf("%d", &size) != 1) return 1;
    for (int row = 0; row < size; row++) {
        for (int col = 0; col < size; col++) {
            if (scanf("%d", &value) != 1) return 1;
            if (row == col) primary += value;
            if (row + col == size - 1) secondary += value;
        }
    }
    printf("%lld\n", primary - secondary);
    return 0;
}
