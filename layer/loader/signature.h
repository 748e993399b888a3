/*
 * Turns a list of up to 14 types into the parameters, or the arguments, that follow a first one:
 *
 *     f(VkDevice device PARAMETERS(int, float))    is    f(VkDevice device, int a, float b)
 *     g(device ARGUMENTS(int, float))              is    g(device, a, b)
 */
#ifndef UTC_LAYER_SIGNATURE_H
#define UTC_LAYER_SIGNATURE_H

// clang-format off
#define PARAMETERS(...) NAME_EACH(AS_PARAMETER, __VA_ARGS__,,,,,,,,,,,,,,)
#define ARGUMENTS(...) NAME_EACH(AS_ARGUMENT, __VA_ARGS__,,,,,,,,,,,,,,)

#define AS_PARAMETER(name, ...) __VA_OPT__(, __VA_ARGS__ name)
#define AS_ARGUMENT(name, ...) __VA_OPT__(, name)
#define NAME_EACH(AS, A, B, C, D, E, F, G, H, I, J, K, L, M, N, ...) \
    AS(a, A) AS(b, B) AS(c, C) AS(d, D) AS(e, E) AS(f, F) AS(g, G) \
    AS(h, H) AS(i, I) AS(j, J) AS(k, K) AS(l, L) AS(m, M) AS(n, N)
// clang-format on

#endif
