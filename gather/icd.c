#include "gather/icd.h"

#include <dlfcn.h>
#include <jansson.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "common/diag.h"
#include "gather/clock.h"
#include "gather/environment.h"
#include "gather/library.h"
#include "gather/path.h"
#include "gather/process.h"

#define PROBE_VARIABLE "UTC_GATHER_PROBE"
#define REMEDY "name a driver's JSON manifest, like those in /usr/share/vulkan/icd.d"

enum { PROBE_SECONDS = 60 };

#define LOOK_UP(loader, name) PFN_##name name = (PFN_##name)dlsym(loader, #name)

void icd_answer_probe(void)
{
    if (!getenv(PROBE_VARIABLE))
        return;
    /* A workload may bring its own loader, so having none here proves nothing. */
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    if (!loader)
        _exit(EXIT_SUCCESS);
    LOOK_UP(loader, vkCreateInstance);
    LOOK_UP(loader, vkEnumeratePhysicalDevices);

    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance;
    uint32_t devices = 0;
    if (vkCreateInstance(&info, NULL, &instance) == VK_SUCCESS)
        vkEnumeratePhysicalDevices(instance, &devices, NULL);
    _exit(devices ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* The library that a manifest names: a path, or a bare name for dlopen to look for. */
static char *read_manifest(const char *manifest)
{
    if (access(manifest, R_OK) != 0)
        diag_fatal("--icd %s: %m; " REMEDY, manifest);
    json_error_t error;
    json_t *root = json_load_file(manifest, JSON_DISABLE_EOF_CHECK, &error);
    if (!root)
        diag_fatal("--icd %s:%d: not JSON (%s); " REMEDY, manifest, error.line, error.text);
    const char *name;
    if (json_unpack(root, "{s{ss}}", "ICD", "library_path", &name) != 0)
        diag_fatal("--icd %s has no ICD.library_path; " REMEDY, manifest);

    char *folder = path_parent(manifest);
    char *library = strchr(name, '/') ? path_join(folder, name) : xstrdup(name);
    free(folder);
    json_decref(root);
    return library;
}

/* Returns whether this program could load its driver. */
static bool check_manifest(const char *manifest)
{
    char *library = read_manifest(manifest);
    enum library_kind kind = strchr(library, '/') ? library_kind_of(library) : LIBRARY_NATIVE;
    /* Any $ORIGIN or $LIB is dlopen's to expand. */
    if (kind == LIBRARY_INVALID && !strchr(library, '$'))
        diag_fatal("--icd %s: its driver %s %s; build the driver, or correct library_path",
                   manifest, library,
                   access(library, R_OK) == 0 ? "is not a shared library" : "does not exist");
    free(library);
    return kind != LIBRARY_FOREIGN;
}

static void run_probe(struct process *process, const struct alias *alias, int output)
{
    struct strings command = {0}, environment = {0};
    array_add(&command, path_of_self());
    alias_environment(alias, &(struct measuring){0}, &environment);
    environment_set(&environment, PROBE_VARIABLE, "1");
    environment_set(&environment, "VK_LOADER_DEBUG", "error");
    environment_set(&environment, "VK_LOADER_LAYERS_DISABLE", "~all~");
    environment_unset(&environment, "VK_LOADER_LAYERS_ENABLE");
    environment_unset(&environment, "VK_INSTANCE_LAYERS");

    process_start(process, &(struct launch){&command, &environment, ".", output});
    double deadline = clock_seconds() + PROBE_SECONDS;
    while (!process->exited && !process->gone && clock_seconds() < deadline)
        process_wait(process, 1000);
    process_end(process);
    strings_finish(&command);
    strings_finish(&environment);
}

static void probe(const struct alias *alias)
{
    int output = memfd_create("probe", MFD_CLOEXEC);
    struct process process;
    run_probe(&process, alias, output);
    if (!process_succeeded(&process)) {
        char said[1024] = "";
        if (pread(output, said, sizeof(said) - 1, 0) < 0)
            said[0] = '\0';
        said[strcspn(said, "\n")] = '\0';
        /* A wrapper may well supply what is missing, such as the GPU of another machine. */
        void (*complain)(const char *, ...) = alias->wrapper.len ? diag_warn : diag_fatal;
        complain("--icd %s: the driver of alias %s %s; check that it suits this machine, and "
                 "give what it needs with --env%s%s",
                 alias->icd, alias->name,
                 process_signal(&process) ? "crashes or hangs on loading" : "offers no device",
                 *said ? "\n  " : "", said);
    }
    close(output);
}

void icd_check(const struct alias *alias, bool load)
{
    struct strings manifests = {0};
    strings_split(&manifests, alias->icd ? alias->icd : "", ':');
    bool loadable = false;
    array_each (manifest, &manifests)
        loadable |= check_manifest(*manifest);
    if (load && loadable)
        probe(alias);
    strings_finish(&manifests);
}
