#include "compare/stats/finding.h"

#include <math.h>
#include <stdlib.h>

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[VERDICTS] = {[VERDICT_INCONCLUSIVE] = "inconclusive",
                                                [VERDICT_SAME] = "same",
                                                [VERDICT_HELPED] = "helped",
                                                [VERDICT_HURT] = "hurt",
                                                [VERDICT_ADDED] = "added",
                                                [VERDICT_REMOVED] = "removed"};
    return names[verdict];
}

const char *evidence_name(enum evidence evidence)
{
    static const char *const names[] = {[EVIDENCE_PAIRED] = "paired",
                                        [EVIDENCE_SEQUENTIAL] = "sequential",
                                        [EVIDENCE_FRAMES] = "frames"};
    return names[evidence];
}

static double percent_of_a(double delta_ns, double a_ns)
{
    return a_ns > 0 ? delta_ns / a_ns * 100 : delta_ns == 0 ? 0 : NAN;
}

struct change change_from_times(const double ns[SIDES])
{
    double a = ns[SIDE_A], b = ns[SIDE_B];
    return (struct change){.ns = {a, b},
                           .percent = percent_of_a(b - a, a),
                           .low_percent = NAN,
                           .high_percent = NAN,
                           .delta_ns = b - a,
                           .low_ns = NAN,
                           .high_ns = NAN};
}

struct change change_from_ratios(const double ns[SIDES], double low, double high)
{
    struct change change = change_from_times(ns);
    double a = fmax(ns[SIDE_A], SHORTEST_NS);
    change.low_ns = a * expm1(low);
    change.high_ns = a * expm1(high);
    change.low_percent = percent_of_a(change.low_ns, change.delta_ns != 0 ? ns[SIDE_A] : a);
    change.high_percent = percent_of_a(change.high_ns, change.delta_ns != 0 ? ns[SIDE_A] : a);
    return change;
}

double log_ratio(double a_ns, double b_ns)
{
    return log((b_ns < SHORTEST_NS ? SHORTEST_NS : b_ns) /
               (a_ns < SHORTEST_NS ? SHORTEST_NS : a_ns));
}

double finding_per_frame(const struct finding *finding, enum side side)
{
    const struct samples *samples = &finding->event.sides[side].samples;
    double frames = 0;
    for (uint32_t run = 0; run < samples->runs; run++)
        frames += finding->run_frames[side][run];
    return frames > 0 ? samples->len / frames : 0;
}

double finding_frame_ns(const struct finding *finding, enum side side)
{
    double count = finding_per_frame(finding, side);
    return count > 0 ? count * finding->change.ns[side] : 0;
}

double finding_frame_delta(const struct finding *finding)
{
    return finding_frame_ns(finding, SIDE_B) - finding_frame_ns(finding, SIDE_A);
}

void finding_finish(struct finding *finding)
{
    event_finish(&finding->event);
    array_finish(&finding->draws);
}
