#include "compare/filter/keys.h"

#include <string.h>

#include "common/text.h"

enum { MOST_REMEMBERED = 512, MOST_LISTED = 40 };

static bool is_params(const struct node *node)
{
    if (node && node->kind == NODE_CALL && node->function->object == VALUE_PARAMS &&
        node->children == 1)
        node = node->first; /* params.keys() */
    return node && node->kind == NODE_PARAMS;
}

/* The key that this node and the next one ask about: 'k' in params, or params.get('k'). */
static const char *probed_key(const struct node *node)
{
    const struct node *key = is_params(node->next) ? node : is_params(node) ? node->next : NULL;
    return key && key->kind == NODE_CONSTANT && key->constant.type == VALUE_STRING
               ? key->constant.text
               : NULL;
}

/* A filter that asks whether a key is there knows that it may not be, wherever else it uses it. */
void keys_init(struct keys *keys, const struct syntax *syntax)
{
    *keys = (struct keys){0};
    struct strings probed = {0};
    array_each (node, &syntax->nodes) {
        const char *key = probed_key(*node);
        if (key)
            strings_add(&probed, key);
    }
    array_each (node, &syntax->nodes) {
        if ((*node)->kind == NODE_PARAM && !strings_has(&probed, (*node)->key))
            array_add(&keys->unmet, *node);
    }
    strings_finish(&probed);
}

void keys_finish(struct keys *keys)
{
    array_finish(&keys->unmet);
    key_list_finish(&keys->met);
}

void keys_meet(struct keys *keys, const struct params *params)
{
    size_t left = 0;
    array_each (node, &keys->unmet) {
        struct value side = {.type = VALUE_PARAMS, .loose = (*node)->loose, .params = params};
        if (!value_find_param(side, (*node)->key))
            keys->unmet.items[left++] = *node;
    }
    keys->unmet.len = left;
    if (left > 0 && keys->met.keys.len < MOST_REMEMBERED) {
        params_each (param, params)
            key_list_add(&keys->met, param.key);
    }
}

static char *suggest(const struct keys *keys, const struct node *node)
{
    bool bare = node->loose && node->source == SOURCE_EITHER;
    const struct strings *met = &keys->met.keys;
    struct strings names = {0};
    array_each (key, met)
        strings_add(&names, *key);
    for (size_t i = 0; bare && syntax_reserved_name(i); i++) {
        if (strlen(syntax_reserved_name(i)) > 1) /* a and b are near every short word */
            strings_add(&names, syntax_reserved_name(i));
    }
    if (node->loose && strings_has(met, "str"))
        strings_add(&names, "label");

    const char *nearest = text_nearest(node->key, &names);
    char *advice;
    if (nearest) {
        advice = xasprintf("did you mean '%s'?", nearest);
    } else if (met->len == 0) {
        advice = xstrdup("these traces have no params at all");
    } else {
        struct strings listed = *met;
        listed.len = listed.len < MOST_LISTED ? listed.len : MOST_LISTED;
        char *list = strings_join(&listed, ", ");
        advice = xasprintf("%sthe events have %s%s", bare ? "text needs quotes, and " : "", list,
                           listed.len < met->len ? " and more" : "");
        free(list);
    }
    strings_finish(&names);
    return advice;
}

void keys_check(const struct keys *keys, struct complaint *complaint)
{
    if (keys->unmet.len == 0)
        return;
    const struct node *node = keys->unmet.items[0];
    char *advice = suggest(keys, node);
    complain(complaint, node->at, "no event has the param '%.60s'; %s", node->key, advice);
    free(advice);
}
