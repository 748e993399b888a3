#include "gather/base/clock.h"

#include <stdlib.h>
#include <time.h>

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double clock_to_calendar(double seconds)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9 + (seconds - clock_seconds());
}

char *clock_date(double seconds)
{
    double calendar = clock_to_calendar(seconds);
    time_t whole = (time_t)calendar;
    struct tm parts;
    char date[32];
    strftime(date, sizeof(date), "%FT%T", gmtime_r(&whole, &parts));
    return xasprintf("%s.%06ldZ", date, (long)((calendar - (double)whole) * 1e6));
}

double clock_parse_date(const char *date)
{
    struct tm parts = {0};
    const char *fraction = strptime(date, "%FT%T", &parts);
    return fraction ? (double)timegm(&parts) + strtod(fraction, NULL) : 0;
}

char *clock_describe(double seconds)
{
    long whole = (long)seconds;
    if (seconds < 60)
        return xasprintf("%.*f s", seconds < 1 ? 2 : seconds < 10 ? 1 : 0, seconds);
    if (seconds < 3600)
        return xasprintf("%ld min %02ld s", whole / 60, whole % 60);
    return xasprintf("%ld h %02ld min", whole / 3600, whole / 60 % 60);
}
