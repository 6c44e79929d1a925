#include "util/run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/json.h"

/* The peak that getrusage gives would include the program that started this one. */
uint64_t pqz_peak_rss_bytes(void) {
    FILE *status = fopen("/proc/self/status", "re");
    if (!status) return 0;
    uint64_t kibibytes = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", 6) == 0) kibibytes = strtoull(line + 6, NULL, 10);
    fclose(status);
    return kibibytes * 1024;
}

static double last_progress = -1; /* negative until progress is enabled */

void pqz_progress_enable(void) {
    last_progress = pqz_now_seconds();
}

static void print_progress(const char *phase, uint64_t done, uint64_t total) {
    pqz_json json = pqz_json_begin(stderr);
    pqz_json_string(&json, "event", "progress");
    pqz_json_string(&json, "phase", phase);
    pqz_json_uint(&json, "done", done);
    pqz_json_uint(&json, "total", total);
    pqz_json_end(&json);
}

void pqz_progress(const char *phase, uint64_t done, uint64_t total) {
    if (last_progress < 0) return;
    double now = pqz_now_seconds();
    if (now - last_progress < 0.2) return;
    last_progress = now;
    print_progress(phase, done, total);
}

/* The engine that holds the lock `turn` may use the host. flock is not fair, so an engine that lets
 * go of it could take it straight back. To prevent that, an engine holds a second lock, `gate`,
 * while it waits, and one that yields must first queue for the gate. */
static int turn = -1, gate = -1, turn_mode;
static double block_began;

static void wait_for(int fd, int mode) {
    if (flock(fd, mode | LOCK_NB) == 0) return;
    print_progress("wait", 0, 0);
    while (flock(fd, mode) != 0 && errno == EINTR) {
    }
}

static void queue_for_turn(void) {
    wait_for(gate, LOCK_EX);
    wait_for(turn, turn_mode);
    flock(gate, LOCK_UN);
    block_began = pqz_now_seconds();
}

/* All users of a host share the file, and O_CREAT on another user's file in /tmp is refused. */
static pqz_status open_lock(const char *path, int *fd) {
    const int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    *fd = open(path, flags | O_CREAT | O_EXCL, 0444);
    if (*fd >= 0)
        fchmod(*fd, 0444);
    else if (errno == EEXIST)
        *fd = open(path, flags);
    return *fd < 0 ? pqz_fail_errno(PQZ_EFAILED, "open the lock file", path) : PQZ_OK;
}

pqz_status pqz_turn_take(const char *path, bool shared) {
    turn_mode = shared ? LOCK_SH : LOCK_EX;
    char gate_path[4096];
    snprintf(gate_path, sizeof gate_path, "%s.gate", path);
    PQZ_TRY(open_lock(path, &turn));
    PQZ_TRY(open_lock(gate_path, &gate));
    queue_for_turn();
    return PQZ_OK;
}

void pqz_turn_yield(void) {
    if (turn < 0) return;
    double held_seconds = pqz_now_seconds() - block_began;
    if (flock(gate, LOCK_EX | LOCK_NB) == 0) { /* nobody waits */
        flock(gate, LOCK_UN);
        block_began += held_seconds;
        return;
    }
    flock(turn, LOCK_UN);
    /* Stay away for as long as the block took. A short study is many brief runs, and would
     * otherwise wait out a whole block before each. */
    usleep((useconds_t)(PQZ_MIN(held_seconds, 60) * 1e6));
    queue_for_turn();
}
