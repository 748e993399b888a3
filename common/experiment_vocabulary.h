/* How an experiment is handed to the layer. Header only: the layer links libc alone. */
#ifndef UTC_EXPERIMENT_VOCABULARY_H
#define UTC_EXPERIMENT_VOCABULARY_H

/* Names a folder of alterations. Each is a file whose name is a hash and one of these suffixes. */
#define UTC_ENV_EXPERIMENT "UTC_EXPERIMENT"
/* Beside it, for the reports: the edited files and the constants. The layer does not read it. */
#define UTC_ENV_ALTERED "UTC_ALTERED"
/* SPIR-V that the driver gets in place of the module with that hash. */
#define UTC_REPLACEMENT_SUFFIX ".spv"
/* SPIR-V for the last stage before the rasteriser, in the pipelines with that shaders= alone. It
 * does not reach one that is made of libraries or shader objects. */
#define UTC_VERTICES_SUFFIX ".vertices"
/* An empty file: the draws of pipelines with that shaders= are left out. */
#define UTC_NO_DRAWS_SUFFIX ".no-draws"

/* On a stage's row in an inspecting run: the program's own module, where file= has replaced it. */
#define UTC_PARAM_REPLACES "replaces"

enum { UTC_HASH_DIGITS = 16 };

#endif
