#include <ldns/util.h>
#include <openssl/crypto.h>
#include <oqs/oqs.h>
#include <sys/utsname.h>

#include "cli/cli.h"
#include "scheme/cpu.h"
#include "util/pool.h"

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

void pqz_machine_members(pqz_json *json) {
    struct utsname system = {0};
    uname(&system);
    char os[sizeof system.sysname + sizeof system.release];
    snprintf(os, sizeof os, "%s %s", system.sysname, system.release);
    pqz_json_string(json, "engine", PQZ_VERSION);
    pqz_json_string(json, "arch", system.machine);
    pqz_json_string(json, "os", os);
    pqz_json_uint(json, "cores", pqz_cores());
    pqz_json_uint(json, "threads", pqz_threads());
    pqz_cpu_describe(json);
    pqz_json_string(json, "compiler", COMPILER ", " PQZ_BUILD_FLAGS);
    pqz_json_string(json, "liboqs", OQS_version());
    pqz_json_string(json, "openssl", OpenSSL_version(OPENSSL_VERSION_STRING));
    pqz_json_string(json, "ldns", ldns_version());
    pqz_json_bool(json, "mtl", PQZ_MTL);
}

void pqz_machine_json(pqz_json *json) {
    pqz_json_object(json, "machine");
    pqz_machine_members(json);
    pqz_json_close(json);
}
