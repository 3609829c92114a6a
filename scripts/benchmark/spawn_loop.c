/* The least that a judge must do: start a command once for each test, with the test's input.
 * Usage: loop COUNT COMMAND... */

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns the command's wait status, or -1 if it could not be run. */
static int run_test(int test, char **command) {
    char input[64];
    sprintf(input, "problems/sum/tests/%d.in", test);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, input, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

    char *empty_environment[] = {NULL};
    pid_t child;
    int error = posix_spawnp(&child, command[0], &files, NULL, command, empty_environment);
    posix_spawn_file_actions_destroy(&files);

    int status;
    if (error != 0 || waitpid(child, &status, 0) < 0) return -1;
    return status;
}

int main(int argc, char **argv) {
    if (argc < 3) return EXIT_FAILURE;
    int count = atoi(argv[1]);
    for (int test = 0; test < count; test++) {
        if (run_test(test, argv + 2) != 0) return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
