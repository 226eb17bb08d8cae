#include "probe/cgroup.h"

#include <math.h>

#include "base/each.h"
#include "base/text.h"
#include "probe/probe.h"

static const char MOUNT[] = "/sys/fs/cgroup";

/* The folder of this process's cgroup under CONTROLLER of version 1, or of version 2 if that is empty. */
static char *own_folder(const char *controller)
{
    g_autofree char *text = probe_text("/proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(text_or(text, ""), "\n", -1);
    g_autofree char *found = NULL;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, ":", 3);
        if (g_strv_length(parts) != 3)
            continue;
        g_auto(GStrv) controllers = g_strsplit(parts[1], ",", -1);
        if (*controller ? g_strv_contains((const char *const *)controllers, controller) : !*parts[1])
            text_take(&found, g_strdup(parts[2]));
    }
    g_autofree char *folder = g_build_filename(MOUNT, controller, found, NULL);
    return g_canonicalize_filename(folder, "/");
}

/* The folders from this process's cgroup up to the root, each once. */
static GPtrArray *lineage(const char *controller)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    const char *const versions[] = {"", controller};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        g_autofree char *folder = own_folder(versions[i]);
        for (; g_str_has_prefix(folder, MOUNT); text_take(&folder, g_path_get_dirname(folder)))
            if (!g_ptr_array_find_with_equal_func(folders, folder, g_str_equal, NULL))
                g_ptr_array_add(folders, g_strdup(folder));
    }
    return folders;
}

static double tightest(const char *controller, double (*limit_of)(const char *folder))
{
    double least = INFINITY;
    g_autoptr(GPtrArray) folders = lineage(controller);
    FOR_EACH (char, folder, folders) {
        double limit = limit_of(folder);
        if (limit > 0)
            least = MIN(least, limit);
    }
    return least;
}

static double cpu_quota_of(const char *folder)
{
    g_autofree char *both = probe_text("%s/cpu.max", folder);
    if (!both)
        return probe_number("%s/cpu.cfs_quota_us", folder) / probe_number("%s/cpu.cfs_period_us", folder);
    char *period = NULL;
    double quota = g_ascii_strtod(both, &period);
    return quota / g_ascii_strtod(period, NULL);
}

static double memory_limit_of(const char *folder)
{
    return fmin(probe_number("%s/memory.max", folder), probe_number("%s/memory.limit_in_bytes", folder));
}

double cgroup_cpu_quota(void)
{
    return tightest("cpu", cpu_quota_of);
}

double cgroup_memory_limit(void)
{
    return tightest("memory", memory_limit_of);
}

/* A looser quota higher up is shared with other programs, so it too can be the one that runs out. */
GStrv cgroup_throttle_files(void)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    /* A container cannot see its ancestors, but newer kernels count there what any of them has cost it. */
    g_autofree char *own = own_folder("");
    g_autofree char *local_file = g_build_filename(own, "cpu.stat.local", NULL);
    g_autofree char *local = g_str_equal(own, MOUNT) ? probe_text("%s", local_file) : NULL;
    if (probe_field(local, "throttled_usec")) {
        g_strv_builder_add(files, local_file);
        return g_strv_builder_end(files);
    }
    g_autoptr(GPtrArray) folders = lineage("cpu");
    FOR_EACH (char, folder, folders) {
        g_autofree char *file = g_build_filename(folder, "cpu.stat", NULL);
        if (cpu_quota_of(folder) > 0)
            g_strv_builder_add(files, file);
    }
    return g_strv_builder_end(files);
}
