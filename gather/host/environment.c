#include "gather/host/environment.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "common/vocabulary.h"

/* DISPLAY is left out: it changes with each login and each xvfb-run, and selects no driver. */
static const char *const graphics_names[] = {
    "VK_*",
    "MESA_*",
    "GALLIUM_*",
    "GALLIVM_*",
    "LIBGL_*",
    "NIR_*",
    "DRI_PRIME",
    "vblank_mode",
    "ACO_*",
    "AMD_DEBUG",
    "AMD_VULKAN_ICD",
    "AMDVLK_*",
    "RADV_*",
    "R600_*",
    "ANV_*",
    "INTEL_*",
    "TU_*",
    "FD_*",
    "IR3_*",
    "PAN_*",
    "PANVK_*",
    "V3D_*",
    "V3DV_*",
    "PVR_*",
    "NVK_*",
    "NAK_*",
    "NOUVEAU_*",
    "HK_*",
    "ASAHI_*",
    "AGX_*",
    "VN_*",
    "LP_*",
    "LVP_*",
    "ZINK_*",
    "SWIFTSHADER_*",
    "__GL_*",
    "__GLX_*",
    "__EGL_*",
    "__NV_*",
    "__VK_*",
    "DXVK_*",
    "VKD3D_*",
    "PROTON_*",
    "GFXRECON_*",
    "MANGOHUD*",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    UTC_ENV_EVENTS,
    UTC_ENV_FRAME_END,
    UTC_ENV_FRAMES,
    UTC_ENV_SERIALIZE,
    UTC_ENV_NO_VSYNC,
    UTC_ENV_DISABLE,
    NULL,
};

/* Other software shares those prefixes, and results folders get attached to bug reports. */
static const char *const secret_names[] = {
    "*TOKEN*", "*SECRET*", "*PASSW*", "*_PASS", "*CREDENTIAL*", "*LICENSE*", "*AUTH*", "*KEY", NULL,
};

static const char *const login_names[] = {
    "DISPLAY", "WAYLAND_*", "XDG_RUNTIME_DIR", "XDG_SESSION_*",     "DBUS_*", "SSH_*", "*SOCK*",
    "TMPDIR",  "PWD",       "SLURM_*",         "*_VISIBLE_DEVICES", NULL};

static char **find(const struct strings *environment, const char *name)
{
    size_t length = strcspn(name, "=");
    array_each (variable, environment) {
        if (strncmp(*variable, name, length) == 0 && (*variable)[length] == '=')
            return variable;
    }
    return NULL;
}

const char *environment_get(const struct strings *environment, const char *name)
{
    char **variable = find(environment, name);
    const char *value = variable ? *variable + strlen(name) + 1 : "";
    return *value ? value : NULL;
}

bool environment_has(const struct strings *environment, const char *name)
{
    return find(environment, name) != NULL;
}

void environment_unset(struct strings *environment, const char *name)
{
    char **variable = find(environment, name);
    if (variable) {
        free(*variable);
        *variable = environment->items[--environment->len];
    }
}

void environment_put(struct strings *environment, const char *variable)
{
    environment_unset(environment, variable);
    strings_add(environment, variable);
}

void environment_set(struct strings *environment, const char *name, const char *value)
{
    char *variable = xasprintf("%s=%s", name, value);
    environment_put(environment, variable);
    free(variable);
}

void environment_put_all(struct strings *environment, const struct strings *variables)
{
    array_each (variable, variables)
        environment_put(environment, *variable);
}

void environment_inherit(struct strings *environment, bool graphics)
{
    for (char **variable = environ; *variable; variable++) {
        if (graphics || !environment_is_graphics(*variable))
            environment_put(environment, *variable);
    }
}

static bool matches(const char *name, const char *const *pattern)
{
    while (*pattern && fnmatch(*pattern, name, 0) != 0)
        pattern++;
    return *pattern != NULL;
}

bool environment_is_graphics(const char *variable)
{
    char *name = xstrndup(variable, strcspn(variable, "="));
    bool graphics = matches(name, graphics_names) && !matches(name, secret_names);
    free(name);
    return graphics;
}

bool environment_looks_secret(const char *text)
{
    char *name = xstrndup(text, strcspn(text, "="));
    for (char *c = name; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    bool secret = matches(name, secret_names);
    free(name);
    return secret;
}

static bool belongs_to_login(const char *variable)
{
    char *name = xstrndup(variable, strcspn(variable, "="));
    bool belongs = matches(name, login_names) || environment_looks_secret(name);
    free(name);
    return belongs;
}

void environment_list_lasting(struct strings *variables)
{
    for (char **variable = environ; *variable; variable++) {
        if (!belongs_to_login(*variable) && !environment_is_graphics(*variable))
            environment_put(variables, *variable);
    }
}

void environment_inherit_lasting(struct strings *environment, const struct strings *lasting)
{
    environment_put_all(environment, lasting);
    for (char **variable = environ; *variable; variable++) {
        if (belongs_to_login(*variable))
            environment_put(environment, *variable);
    }
}
