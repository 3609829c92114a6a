#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    long picked, best;
    if (argc != 5 || fscanf(fopen(argv[3], "r"), "%ld", &best) != 1) return 3;
    if (fscanf(fopen(argv[2], "r"), "%ld", &picked) != 1 || picked > best) return 1;
    if (picked == best) return 0;
    fprintf(stderr, "points %ld\n", picked * atol(argv[4]));
    return 7;
}
