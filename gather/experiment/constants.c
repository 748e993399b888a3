#include "gather/experiment/constants.h"

#include <errno.h>
#include <math.h>

#include "common/diag.h"
#include "common/text.h"
#include "gather/base/words.h"
#include "gather/host/environment.h"

enum { SHORTEST_HASH = 4 };

/* The parts of [SHADER.]ID=VALUE, which all lie in one string. */
struct override {
    const char *given;
    char *text;
    const char *shader; /* NULL for all */
    const char *id, *value;
};

static void override_init(struct override *override, const char *given)
{
    char *text = xstrdup(given), *equals = strchr(text, '=');
    if (equals)
        *equals = '\0';
    char *dot = strrchr(text, '.');
    if (dot)
        *dot = '\0';
    *override = (struct override){given, text, dot ? text : NULL, dot ? dot + 1 : text,
                                  equals ? equals + 1 : ""};
    if (!*override->id || !*override->value)
        diag_fatal("--constant takes [ALIAS:][SHADER.]ID=VALUE, such as 0=64, not '%s'", given);
}

/* By the name of its source file, that name without the hash, or the start of a hash: its own, or
 * that of a pipeline as the reports show it. */
static bool names_shader(const char *name, const struct used_shader *shader)
{
    size_t length = strcspn(name, "./");
    bool hashed = strncmp(shader->hash, name, length) == 0;
    array_each (pipeline, &shader->pipelines)
        hashed |= strncmp(*pipeline, name, length) == 0;
    return (hashed && length >= SHORTEST_HASH) ||
           (strncmp(shader->name, name, length) == 0 &&
            (!shader->name[length] || shader->name[length] == '-'));
}

static bool is_spec_id(const struct spirv_instruction *at)
{
    return at->op == SpvOpDecorate && spirv_word(at, 2) == SpvDecorationSpecId;
}

/* Whether the decoration is that of a constant with this number, or with this name in the source.
 */
static bool decorates(const struct spirv *module, const struct spirv_instruction *at,
                      const char *id)
{
    uint64_t number;
    return is_spec_id(at) &&
           (text_to_u64(id, &number) ? number == spirv_word(at, 3)
                                     : !strcmp(spirv_name(module, spirv_word(at, 1)), id));
}

static bool parse_float(const char *text, uint32_t width, uint64_t *bits)
{
    char *end;
    double wide = strtod(text, &end);
    float narrow = (float)wide;
    uint32_t narrow_bits;
    memcpy(&narrow_bits, &narrow, sizeof(narrow));
    memcpy(bits, &wide, sizeof(wide));
    *bits = width == 32 ? narrow_bits : *bits;
    return !*end && width >= 32 && isfinite(width == 32 ? narrow : wide);
}

static bool parse_integer(const char *text, uint32_t width, bool is_signed, uint64_t *bits)
{
    char *end;
    int base = strpbrk(text, "xX") ? 16 : 10;
    uint64_t largest = width - 1 < 64 ? UINT64_MAX >> (64 - width) >> is_signed : 0;
    errno = 0;
    *bits = is_signed ? (uint64_t)strtoll(text, &end, base) : strtoull(text, &end, base);
    return !*end && !errno &&
           (strchr(text, '-') ? is_signed && -*bits <= largest + 1 : *bits <= largest);
}

static void emit_constant(struct spirv_code *code, const struct spirv *module,
                          const struct spirv_instruction *at, const struct override *override,
                          const struct used_shader *shader)
{
    struct spirv_instruction type = spirv_declaration(module, spirv_word(at, 1));
    uint32_t width = spirv_word(&type, 2), id = spirv_word(at, 2);
    const char *value = override->value;
    uint64_t bits = 0;
    if (type.op == SpvOpTypeBool) {
        bool on = strcmp(value, "true") == 0 || strcmp(value, "1") == 0;
        if (!on && strcmp(value, "false") != 0 && strcmp(value, "0") != 0)
            diag_fatal("--constant %s: in %s it is true or false", override->given, shader->name);
        SPIRV_EMIT(code, on ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse, at->words[1], id);
        return;
    }
    bool is_float = type.op == SpvOpTypeFloat, is_signed = spirv_word(&type, 3);
    if (!(is_float ? parse_float(value, width, &bits)
                   : parse_integer(value, width, is_signed, &bits)))
        diag_fatal("--constant %s: in %s it is a %u-bit %s, which cannot be given that value",
                   override->given, shader->name, width,
                   is_float    ? "float"
                   : is_signed ? "integer"
                               : "unsigned integer");
    uint32_t operands[] = {at->words[1], id, (uint32_t)bits, (uint32_t)(bits >> 32)};
    spirv_code_add(code, SpvOpSpecConstant, operands, width > 32 ? 4 : 3);
}

/* Fills the empty code. Returns whether the module has that constant. */
static bool override_in(struct spirv_code *code, const struct spirv *module,
                        const struct override *override, const struct used_shader *shader)
{
    struct map chosen = {0};
    spirv_code_append(code, module->words, SPIRV_HEADER_WORDS);
    spirv_each (at, module) {
        bool is_scalar = at.op >= SpvOpSpecConstantTrue && at.op <= SpvOpSpecConstant;
        if (decorates(module, &at, override->id))
            *map_slot(&chosen, hash_number(0, at.words[1])) = 1;
        else if (is_scalar && map_get(&chosen, hash_number(0, spirv_word(&at, 2))) != MAP_NONE)
            emit_constant(code, module, &at, override, shader);
        else
            spirv_code_append(code, at.words, at.count);
    }
    bool found = chosen.len;
    map_finish(&chosen);
    return found;
}

static void list_constants(struct strings *list, const struct spirv *module,
                           const struct used_shader *shader)
{
    struct strings own = {0};
    spirv_each (at, module) {
        const char *name = is_spec_id(&at) ? spirv_name(module, at.words[1]) : NULL;
        char *entry = name ? xasprintf(*name ? "%u (%s)" : "%u%s", spirv_word(&at, 3), name) : NULL;
        if (entry)
            strings_add_once(&own, entry);
        free(entry);
    }
    char *joined = strings_join_or_null(&own, ", ");
    if (joined)
        strings_addf(list, "\n  %s: %s", shader->name, joined);
    free(joined);
}

static void apply_one(const struct override *override, const struct used_shaders *shaders,
                      struct alterations *alterations)
{
    struct strings offered = {0};
    bool found = false;
    array_each (shader, shaders) {
        struct spirv_code original = {0}, code = {0};
        const struct replacement *edited = alterations_find(alterations, shader->hash);
        char *problem = edited ? NULL : spirv_code_read(&original, shader->path);
        if (problem)
            diag_fatal("%s; run utc-gather --inspect", problem);
        struct spirv module = spirv_code_view(edited ? &edited->code : &original);
        list_constants(&offered, &module, shader);
        if ((!override->shader || names_shader(override->shader, shader)) &&
            override_in(&code, &module, override, shader)) {
            alterations_replace(alterations, shader->hash, &code);
            found = true;
        }
        array_finish(&code);
        array_finish(&original);
    }
    if (!found)
        diag_fatal("--constant %s is never used: no %sshader that runs has that constant. %s%s",
                   override->given, override->shader ? "such " : "",
                   offered.len ? "There are:" : "None has any", strings_join(&offered, ""));
    strings_finish(&offered);
}

/* The contender's values lie over each --var for all aliases, and under each for this one. */
static void collect_vars(struct strings *vars, const struct contender *contender,
                         const struct settings *settings)
{
    size_t length = strlen(contender->name);
    environment_put_all(vars, &settings->vars);
    environment_put_all(vars, &contender->values);
    array_each (var, &settings->vars) {
        if (strncmp(*var, contender->name, length) == 0 && (*var)[length] == ':')
            environment_put(vars, *var + length + 1);
    }
}

void constants_apply(struct contender *contender, const struct settings *settings,
                     const struct used_shaders *shaders, struct alterations *alterations)
{
    struct strings vars = {0}, constants = {0};
    collect_vars(&vars, contender, settings);
    words_substitute(&constants, &contender->constants, &vars);
    array_each (constant, &constants) {
        struct override override;
        override_init(&override, *constant);
        apply_one(&override, shaders, alterations);
        strings_addf(&contender->described, "constant %s", *constant);
        free(override.text);
    }
    strings_finish(&constants);
    strings_finish(&vars);
}
