#include "lab/session.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Shared between the two processes. */
typedef struct {
    bool returned;
    pqz_status status;
    pqz_error error;
    max_align_t result[];
} outcome;

typedef struct {
    pqz_requester_fn requester;
    const void *plan;
    outcome *shared;
} requester_job;

/* The child process: runs the requester and leaves its outcome in shared memory. */
__attribute__((noreturn)) static void run_requester(requester_job e, pid_t server,
                                                    pqz_listener listener) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != server) _exit(1);
    pqz_listener_close(&listener);
    e.shared->status = e.requester(e.plan, listener.port, e.shared->result);
    e.shared->error = *pqz_last_error();
    e.shared->returned = true;
    _exit(0);
}

/* Reports the child's failure, if any, as this process's own. */
static pqz_status requester_status(const outcome *shared) {
    if (!shared->returned)
        return pqz_fail(PQZ_EFAILED, "Check that the machine has memory to spare, and try again.",
                        "The lab's requester was killed.");
    if (shared->status == PQZ_OK) return PQZ_OK;
    return pqz_fail(shared->status, shared->error.remedy, "%s", shared->error.cause);
}

/* Forks the requester and serves until it ends, which closes a pipe that it holds open. The child
 * needs no exec, because the pool's threads are idle here and hold no lock. */
static pqz_status serve_requester(const pqz_service *service, const pqz_listener *listener,
                                  requester_job e) {
    int alive[2];
    if (pipe2(alive, O_CLOEXEC) != 0) return pqz_fail_errno(PQZ_EFAILED, "open", "a pipe");
    pid_t server = getpid(), child = fork();
    if (child == 0) run_requester(e, server, *listener);
    pqz_status status = child < 0 ? pqz_fail_errno(PQZ_EFAILED, "start", "the requester") : PQZ_OK;
    close(alive[1]);
    if (status == PQZ_OK) status = pqz_serve(listener, service, alive[0]);
    close(alive[0]);
    if (child < 0) return status;
    if (status != PQZ_OK) kill(child, SIGKILL);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    return status == PQZ_OK ? requester_status(e.shared) : status;
}

pqz_status pqz_session(const pqz_service *service, pqz_requester_fn requester, const void *plan,
                       void *result, size_t result_size) {
    pqz_listener listener;
    PQZ_TRY(pqz_listener_open("127.0.0.1", 0, &listener));
    size_t size = sizeof(outcome) + result_size;
    outcome *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) pqz_out_of_memory();
    memcpy(shared->result, result, result_size);
    pqz_status status =
        serve_requester(service, &listener, (requester_job){requester, plan, shared});
    memcpy(result, shared->result, result_size);
    munmap(shared, size);
    pqz_listener_close(&listener);
    return status;
}
