/*
 * Random legal mixtures of suspension, secondaries, reuse and labels. Each buffer carries a script
 * of what it does, from which the scene prints the spans that a trace must hold.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/apps/framework/newer.h"
#include "tests/apps/scene.h"

enum { DEEPEST = 2, MOST_PIECES = 256, SCRIPT_SIZE = 4096 };

/* In a script, ( and ) are a pass, . a draw, 1 to 9 a dispatch, and a to z and ] a label. */
struct piece {
    VkCommandBuffer cmd;
    int level;
    bool shared, starts_in_gap, ends_in_gap;
    char script[SCRIPT_SIZE];
};

static struct piece pieces[MOST_PIECES];
static uint32_t piece_count, seed;
static struct target target;

static uint32_t roll(uint32_t sides)
{
    seed = seed * 1664525 + 1013904223;
    return (seed >> 16) % sides;
}

static void note(struct piece *piece, const char *text)
{
    size_t used = strlen(piece->script);
    if (snprintf(piece->script + used, SCRIPT_SIZE - used, "%s", text) >= (int)(SCRIPT_SIZE - used))
        quit(1, "the script is too long");
}

static void open_label(struct piece *piece)
{
    const char name[] = {(char)('a' + roll(26)), '\0'};
    label_begin(piece->cmd, name);
    note(piece, name);
}

static void close_label(struct piece *piece)
{
    label_end(piece->cmd);
    note(piece, "]");
}

static void add_draws(struct piece *piece, VkCommandBuffer cmd)
{
    uint32_t count = roll(4);
    label_end(draw(label_begin(cmd, "z"), target.pipelines[0], count));
    note(piece, &"..."[3 - count]);
}

/* Validation 1.4 loses track of suspension in nested secondaries and those within a pass. */
static bool may_call(const struct piece *piece)
{
    return piece->level < (has_argument("validated") ? 1 : DEEPEST);
}

static void add_pass_part(struct piece *piece, bool suspends)
{
    bool inline_draws = !may_call(piece) || roll(3) || has_argument("validated");
    note(piece, piece->ends_in_gap ? "" : "(");
    target.inherited_flags = (piece->ends_in_gap ? RESUMING : 0) | (suspends ? SUSPENDING : 0);
    pass_begin(piece->cmd, &target, target.inherited_flags | (inline_draws ? 0 : SECONDARIES));
    if (inline_draws) {
        add_draws(piece, piece->cmd);
    } else {
        VkCommandBuffer inner = secondary_in(&target, 0, piece->shared ? SIMULTANEOUS : 0);
        add_draws(piece, inner);
        execute(piece->cmd, BUFFERS(end(inner)));
    }
    pass_end(piece->cmd, &target);
    note(piece, suspends ? "" : ")");
    piece->ends_in_gap = suspends;
}

static struct piece *start_piece(int level, bool shared, bool in_gap)
{
    if (piece_count == MOST_PIECES)
        quit(1, "too many buffers");
    struct piece *piece = &pieces[piece_count++];
    VkCommandBufferUsageFlags usage = shared ? SIMULTANEOUS : 0;
    *piece = (struct piece){
        level ? secondary(usage) : primary(usage), level, shared, in_gap, in_gap, ""};
    return piece;
}

static const struct piece *some_piece(int level, bool must_share, bool in_gap);

/* Appends some pieces of the next level to the caller's script, and returns how many. */
static uint32_t add_callees(struct piece *caller, VkCommandBuffer *cmds, uint32_t most)
{
    uint32_t count = 1 + roll(most);
    for (uint32_t i = 0; i < count; i++) {
        const struct piece *callee =
            some_piece(caller->level + 1, caller->shared, caller->ends_in_gap);
        cmds[i] = callee->cmd;
        note(caller, callee->script);
        caller->ends_in_gap = callee->ends_in_gap;
    }
    return count;
}

static void fill(struct piece *piece)
{
    int open = 0;
    for (uint32_t steps = roll(6); steps--;) {
        uint32_t choice = roll(7), groups = 1 + roll(9);
        VkCommandBuffer callees[2];
        if (choice == 0) {
            open_label(piece);
            open++;
        } else if (choice == 1 && open) {
            close_label(piece);
            open--;
        } else if (choice == 2 && !piece->ends_in_gap) {
            dispatch(piece->cmd, groups);
            note(piece, (char[]){(char)('0' + groups), '\0'});
        } else if (choice == 3 || choice == 4) {
            add_pass_part(piece, roll(2));
        } else if (choice == 5 && may_call(piece)) {
            execute(piece->cmd, add_callees(piece, callees, COUNT_OF(callees)), callees);
        }
    }
    while (open--)
        close_label(piece);
    end(piece->cmd);
}

/* Pieces of one level are made one after another, so any that fits is finished. */
static const struct piece *some_piece(int level, bool must_share, bool in_gap)
{
    for (const struct piece *old = pieces; old < pieces + piece_count; old++) {
        if (old->shared && old->level == level && old->starts_in_gap == in_gap && roll(2))
            return old;
    }
    struct piece *piece =
        start_piece(level, must_share || (has_argument("reuse") && roll(2)), in_gap);
    fill(piece);
    return piece;
}

static unsigned count_draws(const char *pass)
{
    unsigned count = 0;
    for (; *pass != ')'; pass++)
        count += *pass == '.';
    return count;
}

static void print_spans(const char *script)
{
    char path[128] = "/";
    size_t depth = 0;
    for (const char *c = script; *c; c++) {
        if (*c == '(')
            printf("pass:%u:%s\n", count_draws(c), path + 1);
        else if (*c >= '1' && *c <= '9')
            printf("compute:%c:%s\n", *c, path + 1);
        else if (*c >= 'a')
            snprintf(path + 2 * depth++, 3, "/%c", *c);
        else if (*c == ']')
            memset(path + 2 * --depth, 0, 2);
    }
}

SCENE(shuffle, "SEED BATCHES [reuse] [views] [validated] random batches, each run twice")
{
    MODERN_GPU(.extensions = {"VK_EXT_nested_command_buffer"},
               .chain = &(struct features){TYPE_NESTED_FEATURES, NULL, {true, true, true}});
    target = target_create(
        (struct shape){.style = PASS_DYNAMIC, .view_masks = {has_argument("views") ? 0x7 : 0}});
    seed = number_argument(0, 1);

    for (uint32_t batches = number_argument(1, 10); batches--; piece_count = 0) {
        struct piece batch = {.level = -1};
        VkCommandBuffer cmds[7];
        uint32_t count = add_callees(&batch, cmds, COUNT_OF(cmds) - 1);
        if (batch.ends_in_gap) {
            cmds[count++] = end(pass_part(primary(0), &target, RESUMING, 0));
            note(&batch, ")");
        }
        for (int i = 0; i < 2; i++) {
            run(count, cmds);
            print_spans(batch.script);
        }
        CHECK(vkResetCommandPool(gpu->device, gpu->pool, 0));
    }
}
