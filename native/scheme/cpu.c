#include "scheme/cpu.h"

#include <oqs/oqs.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *name;
    const char *openssl_mask, *glibc_mask; /* what to hide on a CPU of a higher level */
} cpu_level;

static const cpu_level native = {.name = "native"};
static const cpu_level *selected = &native;
static bool capped;

#if defined(__x86_64__)
#include "scheme/cpu_x86.h"
#else
static const cpu_level *const levels = &native;
static size_t count_levels(void) {
    return 0;
}
static bool is_hidden(OQS_CPU_EXT extension) {
    (void)extension;
    return false;
}
#endif

/* liboqs picks its code by calling OQS_CPU_has_extension. The linker's --wrap sends those calls
 * here, where the extensions above the selected level are denied. */
int __real_OQS_CPU_has_extension(OQS_CPU_EXT extension);
int __wrap_OQS_CPU_has_extension(OQS_CPU_EXT extension);
int __wrap_OQS_CPU_has_extension(OQS_CPU_EXT extension) {
    return !(capped && is_hidden(extension)) && __real_OQS_CPU_has_extension(extension);
}

static bool variable_is(const char *name, const char *value) {
    const char *found = getenv(name);
    return found && strcmp(found, value) == 0;
}

/* Whether any --scheme is a plug-in, whose code may ask the CPU for itself what it can do. */
static bool names_plugin(char **argv) {
    for (; argv[0] && argv[1]; argv++) {
        const char *kind = strchr(argv[1], ':');
        if (strcmp(argv[0], "--scheme") == 0 && kind && strncmp(kind, ":plugin:", 8) == 0)
            return true;
    }
    return false;
}

pqz_status pqz_cpu_select(const char *level, char **argv) {
    if (!level || strcmp(level, native.name) == 0) return PQZ_OK;
    size_t count = count_levels(), index = 0;
    while (index < count && strcmp(levels[index].name, level) != 0)
        index++;
    if (index == count)
        return pqz_fail(PQZ_EINPUT, "Choose native, or a level that `pqzone doctor` lists.",
                        "This CPU cannot run the level %s.", level);
    if (names_plugin(argv)) return PQZ_OK;
    selected = &levels[index];
    capped = index + 1 < count;
    if (!capped || variable_is("OPENSSL_ia32cap", selected->openssl_mask)) return PQZ_OK;
    setenv("OPENSSL_ia32cap", selected->openssl_mask, 1);
    setenv("GLIBC_TUNABLES", selected->glibc_mask, 1);
    execv("/proc/self/exe", argv);
    return pqz_fail_errno(PQZ_EFAILED, "restart", argv[0]);
}

static void describe_model(pqz_json *json) {
    FILE *info = fopen("/proc/cpuinfo", "re");
    char line[256];
    const char *model = NULL;
    while (info && !model && fgets(line, sizeof line, info)) {
        line[strcspn(line, "\n")] = 0;
        const char *colon = strstr(line, ": ");
        if (colon && strncmp(line, "model name", 10) == 0) model = colon + 2;
        if (colon && strncmp(line, "CPU part", 8) == 0) model = line; /* all that Arm gives */
    }
    pqz_json_string(json, "cpu_model", model ? model : "unknown");
    if (info) fclose(info);
}

void pqz_cpu_describe(pqz_json *json) {
    size_t count = count_levels();
    describe_model(json);
    pqz_json_string(json, "cpu_level", selected->name);
    pqz_json_bool(json, "capped", capped);
    pqz_json_string(json, "own_level", count ? levels[count - 1].name : native.name);
    pqz_json_array(json, "levels");
    for (size_t i = 0; i < count; i++)
        pqz_json_string(json, NULL, levels[i].name);
    pqz_json_string(json, NULL, native.name);
    pqz_json_close(json);
}
