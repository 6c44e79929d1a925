/* Small operations on views of bytes. */
#pragma once

#include <assert.h>

#include "util/buf.h"

static inline pqz_bytes pqz_bytes_after(pqz_bytes bytes, size_t skipped) {
    assert(skipped <= bytes.len);
    return (pqz_bytes){bytes.data + skipped, bytes.len - skipped};
}

static inline bool pqz_bytes_begin_with(pqz_bytes bytes, const char *start, size_t len) {
    return bytes.len >= len && memcmp(bytes.data, start, len) == 0;
}
