#include "dnssec/findings.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void pqz_add_finding(pqz_findings *findings, uint32_t node, uint16_t type, const char *reason,
                     ...) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    size_t kept = PQZ_MIN(findings->count, PQZ_FINDINGS_KEPT), at = kept;
    findings->count++;
    while (at && findings->kept[at - 1].node > node)
        at--;
    if (at < PQZ_FINDINGS_KEPT) {
        pqz_finding *finding = &findings->kept[at];
        memmove(finding + 1, finding,
                (PQZ_MIN(kept, PQZ_FINDINGS_KEPT - 1) - at) * sizeof *finding);
        *finding = (pqz_finding){.node = node, .type = type};
        va_list arguments;
        va_start(arguments, reason);
        vsnprintf(finding->reason, sizeof finding->reason, reason, arguments);
        va_end(arguments);
    }
    pthread_mutex_unlock(&lock);
}
