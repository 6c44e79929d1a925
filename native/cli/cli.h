/* What the commands share. The command NAME is `pqz_status cmd_NAME(const pqz_args *)` in
 * cli/SUBJECT/cmd_NAME.c. By then main has applied the flags that every command takes. */
#pragma once

#include "dnssec/chain.h"
#include "dnssec/keys.h"
#include "util/json.h"

#define PQZ_COMMAND(name)                                                                          \
    pqz_status cmd_##name(const pqz_args *args);                                                   \
    pqz_status cmd_##name(const pqz_args *args)

/* After the command's name: a path, if it takes one, and then flags. */
typedef struct pqz_args {
    const char *path;
    int count;
    char **flags;
} pqz_args;

/* Names are written with their dashes. An absent flag leaves *value as it is. */
bool pqz_arg_set(const pqz_args *args, const char *name);
const char *pqz_arg(const pqz_args *args, const char *name);
pqz_status pqz_arg_required(const pqz_args *args, const char *name, const char **value);
pqz_status pqz_arg_uint(const pqz_args *args, const char *name, uint64_t min, uint64_t max,
                        uint64_t *value);
pqz_status pqz_arg_double(const pqz_args *args, const char *name, double min, double max,
                          double *value);

pqz_status pqz_arg_schemes(const pqz_args *args, pqz_schemes *out);
pqz_status pqz_arg_csk(const pqz_args *args, bool *csk);
pqz_status pqz_arg_chain_params(const pqz_args *args, pqz_chain_params *out);
/* Zero the results first; they can be closed or freed whether or not these succeed. */
pqz_status pqz_arg_image(const pqz_args *args, pqz_image *out);
/* Opens --chain, or builds the chain. */
pqz_status pqz_arg_chain(const pqz_args *args, const pqz_image *image, pqz_chain *out);
/* Loads --key-file, or generates keys. */
pqz_status pqz_arg_keys(const pqz_args *args, pqz_keys *out);

/* Writes the machine's members into the open object. */
void pqz_machine_members(pqz_json *json);
/* Writes them as the member "machine". */
void pqz_machine_json(pqz_json *json);
