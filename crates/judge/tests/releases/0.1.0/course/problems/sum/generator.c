#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc < 3) return 1;
    long step = (atol(argv[1]) - 1) % 10;
    printf("%ld %ld\n", step * atol(argv[2]), step);
    return 0;
}
