#include "util/buf.h"

#include <stdlib.h>

#include "util/status.h"

void pqz_buf_grow(pqz_buf *buf, size_t more) {
    buf->cap = PQZ_MAX(buf->len + more, buf->cap + buf->cap / 2 + 256);
    buf->data = pqz_realloc(buf->data, buf->cap, 1);
}

void pqz_buf_free(pqz_buf *buf) {
    free(buf->data);
    *buf = (pqz_buf){0};
}

void pqz_buf_decimal(pqz_buf *buf, uint64_t value) {
    size_t digits = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        digits++;
    uint8_t *text = pqz_buf_extend(buf, digits);
    for (; digits--; value /= 10)
        text[digits] = (uint8_t)('0' + value % 10);
}
