/* A test is a program that makes checks and returns check_status(). */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "reader/compile.h"
#include "zone/image.h"

static int check_failures;

static inline bool check_at(bool holds, const char *what, const char *file, int line) {
    if (holds) return true;
    fprintf(stderr, "%s:%d: failed: %s (%s)\n", file, line, what, pqz_last_error()->cause);
    check_failures++;
    return false;
}
#define CHECK(condition) check_at(condition, #condition, __FILE__, __LINE__)
/* Like CHECK, but a failure ends the test at once. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!CHECK(condition)) exit(1);                                                            \
    } while (0)

static inline int check_status(void) {
    return check_failures != 0;
}

/* Compiles and opens a zone given as text. */
static inline pqz_status compile_text(const char *text, pqz_compile_options options,
                                      pqz_image *out) {
    char zone_path[] = "zone-XXXXXX", image_path[32];
    int fd = mkstemp(zone_path);
    REQUIRE(fd >= 0 && write(fd, text, strlen(text)) == (ssize_t)strlen(text) && close(fd) == 0);
    snprintf(image_path, sizeof image_path, "%s.image", zone_path);
    pqz_status status = pqz_compile(zone_path, &options, image_path);
    if (status == PQZ_OK) status = pqz_image_open(image_path, false, out);
    unlink(zone_path);
    unlink(image_path);
    return status;
}
