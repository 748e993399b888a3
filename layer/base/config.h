/* The UTC_* variables, read once for the process when its first instance is made. */
#ifndef UTC_LAYER_CONFIG_H
#define UTC_LAYER_CONFIG_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "common/frame_list.h"
#include "layer/base/kind.h"

enum { LABEL_SIZE = 256 };

#define FRAME_LABEL_PREFIX "label:"

enum frame_rule { FRAME_AT_PRESENT, FRAME_AT_SUBMIT, FRAME_AT_LABEL };

struct layer_config {
    bool disabled;
    uint32_t kinds; /* a bit for each enum kind */
    enum frame_rule frame_rule;
    char frame_end[LABEL_SIZE]; /* the rule as it was given */
    uint64_t first_frame, last_frame;
    bool serialize, groups, no_vsync, no_replace;
    char path[PATH_MAX];   /* as given; empty for the default */
    char turns[PATH_MAX];  /* gather's socket; empty unless the process takes turns */
    char loaded[PATH_MAX]; /* see loaded_files.h; usually empty */
    char folder[PATH_MAX]; /* the working folder then, since the application may leave it */

    bool experiment; /* experiment/ reads what it is */
    bool inspect;
    char inspect_folder[PATH_MAX]; /* as given */
    struct frame_list picture_frames;
    uint64_t inspect_limit; /* in bytes */
};

/* Constant once config_load has returned. */
extern struct layer_config layer_config;

void config_load(void);
/* Reads the environment. A bad value gets one line on stderr and leaves the default in force. */
void config_init(struct layer_config *config);

static inline bool config_times(enum kind kind)
{
    return layer_config.kinds & 1u << kind;
}

static inline bool config_takes_turns(void)
{
    return *layer_config.turns;
}

/* Accepts NULL. */
static inline bool config_label_ends_frame(const char *name)
{
    return layer_config.frame_rule == FRAME_AT_LABEL && name &&
           !strcmp(name, layer_config.frame_end + strlen(FRAME_LABEL_PREFIX));
}

#endif
