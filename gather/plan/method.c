#include "gather/plan/method.h"

#include <string.h>

enum {
    DEFAULT_LOOPS = 10,
    MOST_LOOPS_UNTIL_DECIDED = 50,
    DEFAULT_DECISION_PERCENT = 2,
    /* For each workload. A gate that gives up fails a job, and nobody sits waiting for it. */
    DEFAULT_BUDGET_SECONDS = 60,
    GATE_BUDGET_SECONDS = 180,
};

/* Earlier releases did not record the choices, but what differs from their defaults was chosen. */
static unsigned read_choices(const struct record *record)
{
    if (!record->chosen)
        return (record->loops !=
                        (record->until_decided > 0 ? MOST_LOOPS_UNTIL_DECIDED : DEFAULT_LOOPS)
                    ? CHOSE_LOOPS
                    : 0U) |
               (record->until_decided > 0 ? CHOSE_UNTIL_DECIDED : 0U) |
               (record->budget > 0 ? CHOSE_BUDGET : 0U) |
               (record->timeout > 0 ? CHOSE_TIMEOUT : 0U);
    struct strings flags = {0};
    strings_split(&flags, record->chosen, ',');
    unsigned chosen = choices_among(&flags);
    strings_finish(&flags);
    return chosen;
}

void method_describe(const struct measuring *measuring, struct record *record)
{
    struct strings flags = {0};
    choices_list(&flags, measuring->chosen);
    record->chosen = strings_join_and_finish(&flags, ",");
}

void method_carry_over(struct measuring *asked, const struct record *earlier,
                       const struct settings *settings)
{
    unsigned now = asked->chosen, taken = read_choices(earlier) & ~now;
    /* --loops N alone means N, and beside --until-decided it is only the most. */
    if (now & CHOSE_LOOPS)
        taken &= ~(unsigned)CHOSE_UNTIL_DECIDED;
    if ((now & CHOSE_UNTIL_DECIDED && (asked->until_decided > 0) != (earlier->until_decided > 0)) ||
        !earlier->loops || earlier->loops > MOST_RUNS)
        taken &= ~(unsigned)CHOSE_LOOPS;
    if (settings->turns)
        taken &= ~(unsigned)CHOSE_NO_TURNS;
    if (settings->inspect)
        taken &= ~(unsigned)CHOSE_NO_INSPECT;

    asked->chosen |= taken;
    if (taken & CHOSE_LOOPS)
        asked->loops = earlier->loops;
    if (taken & CHOSE_UNTIL_DECIDED)
        asked->until_decided = earlier->until_decided;
    if (taken & CHOSE_BUDGET)
        asked->budget = earlier->budget;
    if (taken & CHOSE_TIMEOUT)
        asked->timeout = earlier->timeout;
}

struct measuring method_settle(struct measuring asked, const struct settings *settings,
                               size_t aliases, size_t workloads)
{
    struct measuring method = asked;
    bool by_layer = asked.source == SOURCE_LAYER;
    method.inspect = settings->inspect || (by_layer && !(asked.chosen & CHOSE_NO_INSPECT));
    method.turns = aliases > 1 && by_layer && !(asked.chosen & CHOSE_NO_TURNS);
    if (aliases < 2 && asked.until_decided > 0) {
        method.until_decided = 0;
        method.chosen &= ~(unsigned)(CHOSE_UNTIL_DECIDED |
                                     (settings_given(settings, "loops") ? 0 : CHOSE_LOOPS));
    }
    if (aliases > 1 && by_layer && !(asked.chosen & (CHOSE_UNTIL_DECIDED | CHOSE_LOOPS)))
        method.until_decided = DEFAULT_DECISION_PERCENT;
    if (!(method.chosen & CHOSE_LOOPS))
        method.loops = method.until_decided > 0 ? MOST_LOOPS_UNTIL_DECIDED : DEFAULT_LOOPS;

    if (method.until_decided == 0) {
        method.budget = 0;
        method.chosen &= ~(unsigned)CHOSE_BUDGET;
    } else if (!(asked.chosen & CHOSE_BUDGET)) {
        method.budget = (double)workloads * (settings_have_gate(settings) ? GATE_BUDGET_SECONDS
                                                                          : DEFAULT_BUDGET_SECONDS);
    }
    return method;
}

void method_continue(struct measuring *asked, const struct record *finished,
                     const struct settings *settings)
{
    if (!settings->turns && !finished->wants_turns)
        asked->chosen |= CHOSE_NO_TURNS;
    if (!settings_given(settings, "until-decided")) {
        asked->until_decided = finished->until_decided;
        asked->chosen |= CHOSE_UNTIL_DECIDED;
    }
}
