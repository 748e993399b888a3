/*
 * Shaders with a part of their work taken away. Each keeps what the remaining work depends on, so
 * that the driver's compiler cannot take away more than that part.
 *
 * Each fills empty code, and returns false if the module cannot be altered in that way.
 */
#ifndef UTC_GATHER_ABLATE_H
#define UTC_GATHER_ABLATE_H

#include "common/spirv_code.h"

typedef bool ablation(struct spirv_code *code, const struct spirv *module);

/* For the last stage before the rasteriser: every vertex lands in the middle of the viewport, so
 * that no triangle covers a pixel. */
ablation ablate_pixels;
/* For a fragment shader: it reads its inputs, and writes grey. */
ablation ablate_shading;
/* For a fragment shader: it computes its coordinates, and reads the same few texels everywhere. */
ablation ablate_textures;

#endif
