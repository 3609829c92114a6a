/* Stands between a test file's `main` and Unity. The linker's `--wrap` leads the calls here. */

#include "judge_events.h"

#include "unity.h"

int __real_main(int count, char **arguments);
void __real_UnityDefaultTestRun(UnityTestFunction test, const char *name, const int line);

/* What Unity has printed during this test, such as `test_a.c:7:test_add:FAIL: Expected 5 Was 6`. */
static char printed[JUDGE_LONGEST_FIELD];
static size_t printed_length;

void judge_put_char(int letter) {
    if (printed_length + 1 < sizeof printed) {
        printed[printed_length++] = (char)letter;
        printed[printed_length] = '\0';
    }
}

__attribute__((weak)) void setUp(void) {}
__attribute__((weak)) void tearDown(void) {}

static void send_failure(const char *name) {
    const char *failure = judge_find(printed, "FAIL");
    const char *message = failure == NULL ? NULL : judge_find(failure, ":");
    const char *place = judge_find(printed, ":");
    judge_send_failure("fail", name, message ? message + 1 : "", Unity.TestFile, place ? atol(place + 1) : 0);
}

void __wrap_UnityDefaultTestRun(UnityTestFunction test, const char *name, const int line) {
    const UNITY_COUNTER_TYPE failures = Unity.TestFailures;
    const UNITY_COUNTER_TYPE ignores = Unity.TestIgnores;
    if (judge_is_skipped(name)) {
        return;
    }
    printed_length = 0;
    printed[0] = '\0';
    judge_send("start", name);
    __real_UnityDefaultTestRun(test, name, line);
    if (Unity.TestFailures != failures) {
        send_failure(name);
    } else {
        judge_send(Unity.TestIgnores != ignores ? "skip" : "pass", name);
    }
}

int __wrap_main(int count, char **arguments) {
    __real_main(count, arguments);
    judge_send("done", "");
    return 0;
}
