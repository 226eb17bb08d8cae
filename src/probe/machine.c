#include "probe/machine.h"

#include <math.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "base/each.h"
#include "base/hangup.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/units.h"
#include "probe/cgroup.h"
#include "probe/cores.h"
#include "probe/probe.h"

static double memory_bytes(const char *key)
{
    g_autofree char *memory = probe_text("/proc/meminfo");
    return probe_field_number(memory, key) * 1024;
}

double machine_available_memory(void)
{
    return fmin(memory_bytes("MemAvailable"), cgroup_memory_limit());
}

double machine_throttled(GStrv files)
{
    double total = NAN;
    for (char **file = files; file && *file; file++) {
        g_autofree char *text = probe_text("%s", *file);
        double seconds =
            fmax(probe_field_number(text, "throttled_usec") / 1e6, probe_field_number(text, "throttled_time") / 1e9);
        if (!isnan(seconds))
            total = fmax(total, 0) + seconds;
    }
    return total;
}

static int allowed_count(void)
{
    cpu_set_t cpus = cores_allowed();
    return CPU_COUNT(&cpus);
}

int machine_usable_cpus(void)
{
    return (int)fmin(allowed_count(), fmax(floor(cgroup_cpu_quota()), 1));
}

char *machine_hardware(void)
{
    g_autofree char *model = cores_describe();
    /* The total moves by a few megabytes from one kernel to the next. */
    double gibibytes = ceil(memory_bytes("MemTotal") / (1 << 30));
    double quota = cgroup_cpu_quota();
    g_autoptr(GString) hardware = g_string_new(NULL);
    g_string_printf(hardware, "%s, %s, %s GiB", model, format_counted(allowed_count(), "CPU").s,
                    format_count(gibibytes).s);
    if (isfinite(quota))
        g_string_append_printf(hardware, ", CPU quota %s", format_exact(round(quota * 1000) / 1000).s);
    return text_clean(hardware->str);
}

char *machine_identity(void)
{
    char *boot = probe_text("/proc/sys/kernel/random/boot_id");
    return boot ? boot : g_strdup(g_get_host_name());
}

static void add_fact(Node *facts, const char *key, const char *value)
{
    g_autofree char *clean = text_clean(text_or(value, "unknown"));
    node_add(facts, key, node_scalar(clean));
}

static char *hypervisor(const char *cpuinfo)
{
    g_autofree char *flags = probe_field_line(cpuinfo, "flags");
    g_autofree char *vendor = probe_text("/sys/class/dmi/id/sys_vendor");
    char *type = probe_text("/sys/hypervisor/type");
    if (type || !flags)
        return type;
    return g_strdup(strstr(flags, " hypervisor") ? text_or(vendor, "yes") : "none");
}

static char *first_governor(void)
{
    cpu_set_t cpus = cores_allowed();
    int cpu = 0;
    while (!CPU_ISSET(cpu, &cpus))
        cpu++;
    return probe_text("/sys/devices/system/cpu/cpu%d/cpufreq/scaling_governor", cpu);
}

static char *native_libraries(void)
{
    g_autofree char *worker = path_of_helper("noisefloor-native");
    char *output = NULL;
    g_spawn_sync(NULL, (char *[]){worker, "--libraries", NULL}, NULL, G_SPAWN_STDERR_TO_DEV_NULL, hangup_child_setup(),
                 NULL, &output, NULL, NULL, NULL);
    return output ? g_strstrip(output) : NULL;
}

Node *machine_facts(gboolean with_libraries)
{
    g_autofree char *cpuinfo = probe_text("/proc/cpuinfo");
    g_autofree char *model = cores_describe();
    g_autofree char *governor = first_governor();
    g_autofree char *virtual = hypervisor(cpuinfo);
    double quota = cgroup_cpu_quota();
    struct utsname system = {0};
    struct timespec resolution = {0};
    uname(&system);
    clock_getres(CLOCK_MONOTONIC, &resolution);
    g_autofree char *kernel = g_strdup_printf("%s %s", system.sysname, system.release);

    Node *facts = node_new(NODE_MAP);
    add_fact(facts, "cpu", model);
    add_fact(facts, "architecture", system.machine);
    add_fact(facts, "usable_cpus", format_exact(allowed_count()).s);
    add_fact(facts, "cpu_quota", isfinite(quota) ? format_exact(quota).s : "none");
    add_fact(facts, "memory", format_value(UNIT_KIB, memory_bytes("MemTotal") / 1024).s);
    add_fact(facts, "kernel", kernel);
    add_fact(facts, "governor", governor);
    add_fact(facts, "hypervisor", virtual);
    add_fact(facts, "clock_resolution_ns", format_exact((double)resolution.tv_nsec).s);
    if (with_libraries) {
        g_autofree char *libraries = native_libraries();
        add_fact(facts, "libraries", libraries);
    }
    return facts;
}

Node *machine_settings(void)
{
    static const char *const files[][2] = {
        {"no_turbo", "intel_pstate/no_turbo"}, {"boost", "cpufreq/boost"}, {"smt", "smt/active"}};
    Node *settings = node_new(NODE_MAP);
    g_autofree char *governor = first_governor();
    if (governor)
        add_fact(settings, "governor", governor);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *value = probe_text("/sys/devices/system/cpu/%s", files[i][1]);
        if (value)
            add_fact(settings, files[i][0], value);
    }
    return settings;
}

char *machine_facts_line(const Node *facts)
{
    GString *line = g_string_new(NULL);
    FOR_EACH (Node, fact, facts->children)
        text_list_add(line, "; ", "%s %s", fact->key, fact->text);
    return g_string_free(line, FALSE);
}
