/* A process that anyone may trace, with a terminal whose name it prints. It ends when its input does. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

int main(void) {
    alarm(300);
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (grantpt(terminal) || unlockpt(terminal)) return 1;
    puts(ptsname(terminal));
    fflush(stdout);
    while (getchar() != EOF) {}
}
