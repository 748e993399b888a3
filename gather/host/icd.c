#include "gather/host/icd.h"

#include <dlfcn.h>
#include <jansson.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "common/diag.h"
#include "gather/base/clock.h"
#include "gather/base/path.h"
#include "gather/host/environment.h"
#include "gather/host/library.h"
#include "gather/host/process.h"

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

/* The library that a manifest names: a path, a bare name for dlopen to look for, or NULL. */
static char *library_of(json_t *root, const char *manifest)
{
    const char *name;
    if (json_unpack(root, "{s{ss}}", "ICD", "library_path", &name) != 0)
        return NULL;
    char *folder = path_parent(manifest);
    char *library = strchr(name, '/') ? path_join(folder, name) : xstrdup(name);
    free(folder);
    return library;
}

void icd_list_folders(struct strings *folders, const char *list)
{
    struct strings manifests = {0};
    strings_split(&manifests, list, ':');
    array_each (manifest, &manifests) {
        json_t *root = json_load_file(*manifest, JSON_DISABLE_EOF_CHECK, NULL);
        char *library = library_of(root, *manifest);
        array_add(folders, path_parent(*manifest));
        if (library && *library == '/')
            array_add(folders, path_parent(library));
        free(library);
        json_decref(root);
    }
    strings_finish(&manifests);
}

static char *read_manifest(const char *manifest)
{
    if (access(manifest, R_OK) != 0)
        diag_fatal("--icd %s: %m; " REMEDY, manifest);
    json_error_t error;
    json_t *root = json_load_file(manifest, JSON_DISABLE_EOF_CHECK, &error);
    if (!root)
        diag_fatal("--icd %s:%d: not JSON (%s); " REMEDY, manifest, error.line, error.text);
    char *library = library_of(root, manifest);
    if (!library)
        diag_fatal("--icd %s has no ICD.library_path; " REMEDY, manifest);
    json_decref(root);
    return library;
}

/* Returns whether this program could load its driver. */
static bool check_manifest(const char *manifest)
{
    char *library = read_manifest(manifest);
    enum library_kind kind = strchr(library, '/') ? library_kind_of(library) : LIBRARY_NATIVE;
    /* A path with $ORIGIN or $LIB cannot be checked here: only dlopen expands those. */
    if (kind == LIBRARY_INVALID && !strchr(library, '$'))
        diag_fatal("--icd %s: its driver %s %s; build the driver, or correct library_path",
                   manifest, library,
                   access(library, R_OK) == 0 ? "is not a shared library" : "does not exist");
    free(library);
    return kind == LIBRARY_NATIVE || kind == LIBRARY_INVALID;
}

bool icd_check_manifests(const char *list)
{
    struct strings manifests = {0};
    strings_split(&manifests, list, ':');
    bool loadable = false;
    array_each (manifest, &manifests)
        loadable |= check_manifest(*manifest);
    strings_finish(&manifests);
    return loadable;
}

static void run_probe(struct process *process, struct strings *environment, int output)
{
    struct strings command = {0};
    array_add(&command, path_of_self());
    environment_set(environment, PROBE_VARIABLE, "1");
    environment_set(environment, "VK_LOADER_DEBUG", "error");
    environment_set(environment, "VK_LOADER_LAYERS_DISABLE", "~all~");
    environment_unset(environment, "VK_LOADER_LAYERS_ENABLE");
    environment_unset(environment, "VK_INSTANCE_LAYERS");

    process_start(process, &(struct launch){&command, environment, ".", output});
    double deadline = clock_seconds() + PROBE_SECONDS;
    while (!process->exited && !process->gone && clock_seconds() < deadline)
        process_update(process, 1000);
    strings_finish(&command);
}

const char *icd_probe(struct strings *environment, char **said)
{
    int output = memfd_create("probe", MFD_CLOEXEC);
    struct process process;
    run_probe(&process, environment, output);
    const char *problem = NULL;
    if (!process_succeeded(&process))
        problem = process.exited && WIFEXITED(process.status) ? "offers no device"
                                                              : "crashes or hangs on loading";
    process_finish(&process);

    char text[1024] = "";
    if (pread(output, text, sizeof(text) - 1, 0) < 0)
        text[0] = '\0';
    *said = xstrndup(text, strcspn(text, "\n"));
    close(output);
    return problem;
}
