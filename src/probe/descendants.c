#include "probe/descendants.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "probe/probe.h"

/* A search reads a file for each thread. After it comes a rest of this many times its length, within a limit. */
static const double REST_FACTOR = 50;
static const double LONGEST_REST = 0.05;

struct Descendants {
    GArray *processes; /* of pid_t; parents come before their children */
    double forks, next_search;
};

typedef struct {
    pid_t process, parent;
} Parentage;

Descendants *descendants_new(void)
{
    Descendants *descendants = g_new0(Descendants, 1);
    descendants->processes = g_array_new(FALSE, FALSE, sizeof(pid_t));
    descendants->forks = NAN;
    return descendants;
}

void descendants_free(Descendants *descendants)
{
    if (!descendants)
        return;
    g_array_unref(descendants->processes);
    g_free(descendants);
}

static gboolean is_among(const GArray *processes, pid_t process)
{
    for (guint i = 0; processes && i < processes->len; i++)
        if (g_array_index(processes, pid_t, i) == process)
            return TRUE;
    return FALSE;
}

static void add_process(GArray *processes, pid_t process, const GArray *left_out)
{
    if (!is_among(left_out, process) && !is_among(processes, process))
        g_array_append_val(processes, process);
}

static void add_listed_children(GArray *processes, pid_t parent, const GArray *left_out)
{
    g_autofree char *folder = probe_path("/proc/%d/task", parent);
    g_autoptr(GDir) threads = g_dir_open(folder, 0, NULL);
    for (const char *thread; threads && (thread = g_dir_read_name(threads));) {
        g_autofree char *children = probe_text("/proc/%d/task/%s/children", parent, thread);
        char *rest = children;
        for (pid_t child; rest && (child = (pid_t)strtol(rest, &rest, 10)) > 0;)
            add_process(processes, child, left_out);
    }
}

/* Of Parentage, for every process of the machine. */
static GArray *read_parentages(void)
{
    GArray *parentages = g_array_new(FALSE, FALSE, sizeof(Parentage));
    g_autoptr(GArray) processes = probe_processes();
    for (guint i = 0; i < processes->len; i++) {
        pid_t process = g_array_index(processes, pid_t, i);
        Parentage parentage = {process, probe_process_times(process).parent};
        g_array_append_val(parentages, parentage);
    }
    return parentages;
}

static void search(Descendants *descendants, const GArray *left_out)
{
    GArray *processes = descendants->processes;
    g_autofree char *kernels_list = probe_text("/proc/%d/task/%d/children", getpid(), getpid());
    g_autoptr(GArray) parentages = kernels_list ? NULL : read_parentages();
    g_array_set_size(processes, 0);
    add_process(processes, getpid(), NULL);
    for (guint next = 0; next < processes->len; next++) {
        pid_t parent = g_array_index(processes, pid_t, next);
        if (!parentages)
            add_listed_children(processes, parent, left_out);
        for (guint i = 0; parentages && i < parentages->len; i++)
            if (g_array_index(parentages, Parentage, i).parent == parent)
                add_process(processes, g_array_index(parentages, Parentage, i).process, left_out);
    }
}

double descendants_cpu(Descendants *descendants, const GArray *left_out, double forks)
{
    double now = clock_now();
    if (forks != descendants->forks && now >= descendants->next_search) {
        search(descendants, left_out);
        descendants->forks = forks;
        descendants->next_search = clock_now() + fmin(REST_FACTOR * (clock_now() - now), LONGEST_REST);
    }
    double seconds = 0;
    for (guint i = 0; i < descendants->processes->len; i++)
        seconds += probe_process_times(g_array_index(descendants->processes, pid_t, i)).cpu;
    return seconds;
}
