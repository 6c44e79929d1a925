#include "rdata/name_set.h"

#include <search.h>
#include <stdlib.h>

#include "rdata/name.h"
#include "util/status.h"

static int compare(const void *a, const void *b) {
    return pqz_bytes_compare((pqz_bytes){a, pqz_name_len(a)}, (pqz_bytes){b, pqz_name_len(b)});
}

bool pqz_name_set_has(const pqz_name_set *set, const uint8_t *name) {
    return tfind(name, &set->root, compare) != NULL;
}

void pqz_name_set_add(pqz_name_set *set, const uint8_t *name) {
    if (pqz_name_set_has(set, name)) return;
    size_t len = pqz_name_len(name);
    if (!tsearch(memcpy(pqz_alloc(len, 1), name, len), &set->root, compare)) pqz_out_of_memory();
}

void pqz_name_set_free(pqz_name_set *set) {
    tdestroy(set->root, free);
    set->root = NULL;
}
