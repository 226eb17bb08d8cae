"""A wall clock that steps for the program alone."""

import subprocess


def preload_stepping_clock(home):
    """The program's wall clock is ahead by as many hours as the file `hours` has bytes, less five."""
    home.write(
        "step.c",
        f"""\
        #include <sys/stat.h>
        #include <sys/syscall.h>
        #include <sys/time.h>
        #include <time.h>
        #include <unistd.h>
        int clock_gettime(clockid_t clock, struct timespec *now)
        {{
            struct stat hours;
            int result = syscall(SYS_clock_gettime, clock, now);
            if (clock == CLOCK_REALTIME && stat("{home / "hours"}", &hours) == 0)
                now->tv_sec += 3600 * (hours.st_size - 5);
            return result;
        }}
        int gettimeofday(struct timeval *now, void *zone)
        {{
            struct timespec precise;
            int result = clock_gettime(CLOCK_REALTIME, &precise);
            *now = (struct timeval){{precise.tv_sec, precise.tv_nsec / 1000}};
            return result;
        }}
        """,
    )
    subprocess.run(["cc", "-shared", "-fPIC", "-o", "step.so", "step.c"], cwd=home.path, check=True)
    home.env["LD_PRELOAD"] = str(home / "step.so")
    home.env["ASAN_OPTIONS"] = home.env.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
