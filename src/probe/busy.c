#include "probe/busy.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "probe/probe.h"

enum { MOST_NAMED = 3, MOST_ANCESTORS = 256 };
static const double LEAST_REST = 0.5;
static const double REST_FACTOR = 100;
static const double LEAST_SHARE = 0.03;    /* of one CPU */
static const double LEAST_SECONDS = 0.025; /* as anything may be charged a tick or two */

struct Busy {
    GHashTable *seen; /* a ProcessTimes for each pid; NULL before the first look */
    double looked, next_look;
};

Busy *busy_new(void)
{
    return g_new0(Busy, 1);
}

void busy_free(Busy *busy)
{
    if (busy)
        g_clear_pointer(&busy->seen, g_hash_table_unref);
    g_free(busy);
}

gboolean busy_is_rested(const Busy *busy)
{
    return clock_now() >= busy->next_look;
}

static GHashTable *read_processes(void)
{
    GHashTable *seen = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) processes = probe_processes();
    for (guint i = 0; i < processes->len; i++) {
        pid_t process = g_array_index(processes, pid_t, i);
        ProcessTimes times = probe_process_times(process);
        if (*times.name)
            g_hash_table_insert(seen, GINT_TO_POINTER(process), g_memdup2(&times, sizeof times));
    }
    return seen;
}

static gboolean is_ours(GHashTable *seen, const ProcessTimes *times)
{
    if (g_str_has_prefix(times->name, PACKAGE_NAME))
        return !g_str_equal(times->name, PACKAGE_NAME "-load");
    for (int depth = 0; times && depth < MOST_ANCESTORS; depth++) {
        if (times->parent == getpid())
            return TRUE;
        times = g_hash_table_lookup(seen, GINT_TO_POINTER(times->parent));
    }
    return FALSE;
}

/* A process that has ended hands all its time to its nearest living ancestor, although much was counted before. */
static void discount_ended(GHashTable *before, GHashTable *now)
{
    GHashTableIter all;
    void *process = NULL;
    void *value = NULL;
    g_hash_table_iter_init(&all, before);
    while (g_hash_table_iter_next(&all, &process, &value)) {
        ProcessTimes *heir = value;
        for (int depth = 0; heir && depth < MOST_ANCESTORS && !g_hash_table_contains(now, process); depth++) {
            process = GINT_TO_POINTER(heir->parent);
            heir = g_hash_table_lookup(before, process);
        }
        if (heir && heir != value && g_hash_table_contains(now, process))
            heir->cpu += ((const ProcessTimes *)value)->cpu;
    }
}

static void add_seconds(GArray *programs, const char *name, double seconds)
{
    g_autofree char *stem = g_strndup(name, strcspn(name, "/")); /* kworker/1:0 is kworker */
    BusyProgram program = {text_intern(stem), seconds};
    for (guint i = 0; i < programs->len; i++) {
        if (g_array_index(programs, BusyProgram, i).name == program.name) {
            g_array_index(programs, BusyProgram, i).seconds += seconds;
            return;
        }
    }
    g_array_append_val(programs, program);
}

static int busiest_first(const void *first, const void *second)
{
    double gap = ((const BusyProgram *)second)->seconds - ((const BusyProgram *)first)->seconds;
    return (gap > 0) - (gap < 0);
}

static void add_programs(GArray *programs, GHashTable *before, GHashTable *now, const cpu_set_t *cpus)
{
    discount_ended(before, now);
    GHashTableIter all;
    void *process = NULL;
    void *value = NULL;
    g_hash_table_iter_init(&all, now);
    while (g_hash_table_iter_next(&all, &process, &value)) {
        const ProcessTimes *times = value;
        const ProcessTimes *earlier = g_hash_table_lookup(before, process);
        double seconds = times->cpu - (earlier ? earlier->cpu : 0);
        if (seconds > 0 && CPU_ISSET(times->last_cpu, cpus) && !is_ours(now, times))
            add_seconds(programs, times->name, seconds);
    }
    g_array_sort(programs, busiest_first);
}

GArray *busy_look(Busy *busy, const cpu_set_t *cpus)
{
    double started = clock_now();
    g_autoptr(GHashTable) before = g_steal_pointer(&busy->seen);
    busy->seen = read_processes();
    GArray *programs = g_array_new(FALSE, FALSE, sizeof(BusyProgram));
    if (before)
        add_programs(programs, before, busy->seen, cpus);
    double least = MAX(LEAST_SECONDS, LEAST_SHARE * (started - busy->looked));
    guint named = 0;
    while (named < MIN(programs->len, MOST_NAMED) && g_array_index(programs, BusyProgram, named).seconds >= least)
        named++;
    busy->looked = started;
    busy->next_look = clock_now() + MAX(LEAST_REST, REST_FACTOR * (clock_now() - started));
    return g_array_set_size(programs, named);
}

char *busy_names(const GArray *programs)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < programs->len; i++)
        text_list_add(names, ", ", "%s", g_array_index(programs, BusyProgram, i).name);
    return g_string_free(names, FALSE);
}
