#include "gather/experiment/edits.h"

#include "common/diag.h"
#include "common/spirv_interface.h"
#include "common/spirv_text.h"
#include "gather/base/path.h"

static void edit_finish(struct edit *edit)
{
    free(edit->path);
    free(edit->hash);
    free(edit->text);
    free(edit->unedited_text);
    array_finish(&edit->original);
    array_finish(&edit->unedited);
}

static bool is_edited(const struct edit *edit)
{
    return !edit->unedited_text || strcmp(edit->text, edit->unedited_text) != 0;
}

static void add_file(struct edits *edits, const char *folder, const char *file)
{
    struct edit edit = {.folder = folder};
    if (!source_file_language(file, &edit.language))
        return;
    edit.path = path_join(folder, file);
    if (!(edit.hash = source_file_hash(file)))
        diag_fatal(
            "%s does not say which shader it replaces; keep the hash that ended its name, as "
            "in blur-9f3c01aa52e07b14.frag, or move it out of the folder",
            edit.path);
    if (!(edit.text = file_read_whole(edit.path, NULL)))
        diag_fatal("cannot read %s: %m", edit.path);
    char *unedited = xasprintf("%s/" SOURCES_UNEDITED "/%s", folder, file);
    edit.unedited_text = file_read_whole(unedited, NULL);
    free(unedited);
    if (is_edited(&edit))
        array_add(edits, edit);
    else
        edit_finish(&edit);
}

static void check_each_folder_has_one(const struct edits *edits, const struct request *request)
{
    array_each (contender, &request->contenders) {
        array_each (folder, &contender->folders) {
            bool found = false;
            array_each (edit, edits)
                found |= strcmp(edit->folder, *folder) == 0;
            if (!found)
                diag_fatal("no shader in %s is edited, so there is nothing to compare; edit a file "
                           "that 'utc-compare shaders --sources %s' wrote",
                           *folder, *folder);
        }
    }
}

void edits_init(struct edits *edits, const struct request *request)
{
    struct strings seen = {0};
    *edits = (struct edits){0};
    array_each (contender, &request->contenders) {
        array_each (folder, &contender->folders) {
            struct strings files = {0};
            if (!strings_has(&seen, *folder) && !results_list(*folder, false, &files))
                diag_fatal("--replace %s: %m; name a folder that 'utc-compare shaders --sources' "
                           "wrote",
                           *folder);
            strings_add_once(&seen, *folder);
            array_each (file, &files)
                add_file(edits, *folder, *file);
            strings_finish(&files);
        }
    }
    strings_finish(&seen);
    check_each_folder_has_one(edits, request);
}

bool edits_are_known(const struct edits *edits, const struct used_shaders *shaders)
{
    bool known = true;
    array_each (edit, edits)
        known &= used_shaders_find(shaders, edit->hash) != NULL;
    return known;
}

static char *compile_unedited(struct edit *edit)
{
    struct spirv original = spirv_code_view(&edit->original);
    if (edit->unedited_text)
        return spirv_compile(&edit->unedited,
                             &(struct shader_source){edit->language, .text = edit->unedited_text},
                             &original);
    struct spirv_text text;
    char *problem = spirv_text_init_editable(
        &text, &original, edit->language == LANGUAGE_ASSEMBLY ? ORIGIN_ASSEMBLY : ORIGIN_EMBEDDED,
        &edit->unedited);
    edit->unedited_text = text.text;
    return problem;
}

void edits_prepare(struct edits *edits, const struct request *request,
                   const struct used_shaders *shaders)
{
    size_t kept = 0;
    array_each (edit, edits) {
        const struct used_shader *shader = used_shaders_find(shaders, edit->hash);
        if (!shader)
            diag_fatal("%s is never used: no workload draws or dispatches with shader %s. If the "
                       "program has changed, write its sources again",
                       edit->path, edit->hash);
        char *problem = spirv_code_read(&edit->original, shader->path);
        if (problem || (problem = compile_unedited(edit)))
            diag_fatal("%s has no unedited side: %s", edit->path, problem);
        if (is_edited(edit))
            edits->items[kept++] = *edit;
        else
            edit_finish(edit);
    }
    edits->len = kept;
    check_each_folder_has_one(edits, request);
}

/* A device has these whatever the program enables. */
static bool is_always_there(SpvCapability capability)
{
    static const SpvCapability always[] = {SpvCapabilityMatrix,
                                           SpvCapabilityShader,
                                           SpvCapabilityInputAttachment,
                                           SpvCapabilitySampled1D,
                                           SpvCapabilityImage1D,
                                           SpvCapabilitySampledBuffer,
                                           SpvCapabilityImageBuffer,
                                           SpvCapabilityImageQuery,
                                           SpvCapabilityDerivativeControl,
                                           SpvCapabilityStorageImageExtendedFormats};
    for (size_t i = 0; i < COUNT_OF(always); i++) {
        if (always[i] == capability)
            return true;
    }
    return false;
}

static bool some_shader_has(const struct used_shaders *shaders, SpvCapability capability)
{
    bool found = false;
    for (size_t i = 0; !found && i < shaders->len; i++) {
        struct spirv_code code = {0};
        free(spirv_code_read(&code, shaders->items[i].path));
        struct spirv module = spirv_code_view(&code);
        found = spirv_has_capability(&module, capability);
        array_finish(&code);
    }
    return found;
}

static char *find_new_capability(const struct edit *edit, const struct spirv *module,
                                 const struct used_shaders *shaders)
{
    struct spirv unedited = spirv_code_view(&edit->unedited);
    spirv_each (at, module) {
        SpvCapability capability = (SpvCapability)spirv_word(&at, 1);
        if (at.op == SpvOpCapability && !is_always_there(capability) &&
            !spirv_has_capability(&unedited, capability) && !some_shader_has(shaders, capability))
            return xasprintf("it needs SPIR-V capability %u, which none of the program's shaders "
                             "has, so the program may not enable it",
                             (unsigned)capability);
    }
    return NULL;
}

static void compile_edit(struct spirv_code *code, const struct edit *edit,
                         const struct contender *contender, const struct used_shaders *shaders)
{
    struct spirv original = spirv_code_view(&edit->original);
    char *with = strings_join(&contender->values, " ");
    char *problem = spirv_compile(
        code, &(struct shader_source){edit->language, edit->path, .macros = &contender->values},
        &original);
    if (problem)
        diag_fatal("%s does not compile%s%s; nothing was timed. %s", edit->path,
                   *with ? " with " : "", with, problem);
    struct spirv module = spirv_code_view(code);
    if ((problem = spirv_find_misfit(&module, &original)) ||
        (problem = find_new_capability(edit, &module, shaders)))
        diag_fatal("%s does not fit its pipeline%s%s: %s", edit->path, *with ? " with " : "", with,
                   problem);
    free(with);
}

void edits_apply(const struct edits *edits, struct contender *contender,
                 const struct used_shaders *shaders, struct alterations *alterations)
{
    array_each (edit, edits) {
        struct spirv_code code = {0};
        if (!strings_has(&contender->folders, edit->folder))
            continue;
        if (alterations_find(alterations, edit->hash))
            diag_fatal(
                "%s is the second edit of shader %s for alias %s; keep one, or give each its "
                "own --replace ALIAS:DIR",
                edit->path, edit->hash, contender->name);
        compile_edit(&code, edit, contender, shaders);
        alterations_replace(alterations, edit->hash, &code);
        strings_add(&contender->described, edit->path);
        strings_take(&alterations->sources, path_absolute(edit->path));
    }
    array_each (edit, edits) {
        struct spirv_code code = {0};
        if (alterations_find(alterations, edit->hash))
            continue;
        spirv_code_append(&code, edit->unedited.items, edit->unedited.len);
        alterations_replace(alterations, edit->hash, &code);
    }
}

void edits_finish(struct edits *edits)
{
    array_each (edit, edits)
        edit_finish(edit);
    array_finish(edits);
}
