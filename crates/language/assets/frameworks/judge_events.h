/* Tells the judge what a C or C++ suite does. The engine's `suite/readers/driver_lines.rs` describes the lines. */

#define _POSIX_C_SOURCE 200809L
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JUDGE_LONGEST_FIELD 8000

static FILE *judge_channel;
/* The ids to skip, each between two newlines. */
static char *judge_skipped;

/* A student may define `strstr`, `read` or `dup`, and the linker would give us theirs. So we use none of those. */
static const char *judge_find(const char *text, const char *part) {
    for (; *text != '\0'; text++) {
        size_t index = 0;
        while (part[index] != '\0' && text[index] == part[index]) {
            index++;
        }
        if (part[index] == '\0') {
            return text;
        }
    }
    return NULL;
}

/* Runs before the static objects of the student's code and of the framework are made. */
__attribute__((constructor(101))) static void judge_set_up(void) {
    size_t length = 0;
    FILE *list = open_memstream(&judge_skipped, &length);
    char block[4096];
    size_t count;
    fputc('\n', list);
    while ((count = fread(block, 1, sizeof block, stdin)) > 0) {
        fwrite(block, 1, count, list);
    }
    fclose(list);
    clearerr(stdin);
    /* Tests may close or replace the usual descriptor. */
    judge_channel = fdopen(fcntl(1, F_DUPFD, 3), "w");
}

static void judge_write_field(FILE *file, const char *field) {
    int index;
    for (index = 0; field[index] != '\0' && index < JUDGE_LONGEST_FIELD; index++) {
        switch (field[index]) {
            case '\\': fputs("\\\\", file); break;
            case '\t': fputs("\\t", file); break;
            case '\n': fputs("\\n", file); break;
            case '\026': case '\027': fputc('?', file); break;
            default: fputc(field[index], file);
        }
    }
}

__attribute__((unused)) static int judge_is_skipped(const char *id) {
    char *line = NULL;
    size_t length = 0;
    int is_listed;
    FILE *text = open_memstream(&line, &length);
    fputc('\n', text);
    judge_write_field(text, id);
    fputc('\n', text);
    fclose(text);
    is_listed = judge_find(judge_skipped, line) != NULL;
    free(line);
    return is_listed;
}

static void judge_send_failure(const char *kind, const char *id, const char *message, const char *file, long line) {
    fflush(stdout);
    fprintf(judge_channel, "%cjudge\t%s\t", judge_find(kind, "start") != NULL ? '\026' : '\027', kind);
    judge_write_field(judge_channel, id);
    fputc('\t', judge_channel);
    judge_write_field(judge_channel, message);
    if (file != NULL && *file != '\0') {
        fputc('\t', judge_channel);
        judge_write_field(judge_channel, file);
        fprintf(judge_channel, ":%ld", line);
    }
    fputc('\n', judge_channel);
    fflush(judge_channel);
}

static void judge_send(const char *kind, const char *id) {
    judge_send_failure(kind, id, "", NULL, 0);
}
