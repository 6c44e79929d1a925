/* Runs a server on loopback in this process and its requester in another, so that the server's CPU
 * time and memory can be measured alone. */
#pragma once

#include "lab/server.h"

/* Runs in the other process. `result` is copied there and back, so it may point only at constants.
 */
typedef pqz_status (*pqz_requester_fn)(const void *plan, uint16_t port, void *result);

/* Serves until `requester` returns, and fails if it fails. It must not use the thread pool. */
pqz_status pqz_session(const pqz_service *service, pqz_requester_fn requester, const void *plan,
                       void *result, size_t result_size);
