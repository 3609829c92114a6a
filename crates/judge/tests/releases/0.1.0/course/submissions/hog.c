#include <stdlib.h>

int main(void) {
    volatile char *block = malloc(1 << 27);
    for (;;)
        for (int at = 0; at < 1 << 27; at += 4096) block[at] = 1;
}
