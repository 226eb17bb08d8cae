#include "base/clock.h"

#include <math.h>
#include <time.h>

static _Atomic double boot_time = NAN;

/* Unlike clock_now it goes on while the machine sleeps, as a date must. */
static double since_boot(void)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double clock_unix(void)
{
    return clock_boot_time() + since_boot();
}

void clock_set_unix(double seconds)
{
    clock_set_boot_time(seconds - since_boot());
}

double clock_boot_time(void)
{
    if (isnan(boot_time))
        clock_set_unix(clock_wall());
    return boot_time;
}

void clock_set_boot_time(double seconds)
{
    boot_time = seconds;
}
