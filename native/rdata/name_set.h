/* A set of lower-case names. It keeps its own copy of each. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Zeroed, it is empty and ready. */
typedef struct pqz_name_set {
    void *root;
} pqz_name_set;

void pqz_name_set_add(pqz_name_set *set, const uint8_t *name);
bool pqz_name_set_has(const pqz_name_set *set, const uint8_t *name);
void pqz_name_set_free(pqz_name_set *set);
