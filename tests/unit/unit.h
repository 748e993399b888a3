/* cmocka, with the headers that it needs before it. */
#ifndef UTC_UNIT_H
#define UTC_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_between(value, low, high)                                                           \
    do {                                                                                           \
        double actual = (value);                                                                   \
        if (!(actual >= (low) && actual <= (high)))                                                \
            fail_msg("%s is %.17g, not within [%.17g, %.17g]", #value, actual, (double)(low),      \
                     (double)(high));                                                              \
    } while (0)

#endif
