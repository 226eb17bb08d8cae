#include "measure/machine.h"

#include <math.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "base/each.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/units.h"
#include "measure/probe.h"

static char *field_line(const char *text, const char *key)
{
    const char *value = probe_field(text, key);
    return value ? g_strndup(value, strcspn(value, "\n")) : NULL;
}

/* ARM's /proc/cpuinfo has no model name, but numbers the maker and the core. */
static char *arm_model(const char *cpuinfo)
{
    static const struct {
        int part;
        const char *name;
    } cores[] = {{0xd03, "Cortex-A53"}, {0xd05, "Cortex-A55"},  {0xd07, "Cortex-A57"},  {0xd08, "Cortex-A72"},
                 {0xd09, "Cortex-A73"}, {0xd0b, "Cortex-A76"},  {0xd0c, "Neoverse-N1"}, {0xd40, "Neoverse-V1"},
                 {0xd41, "Cortex-A78"}, {0xd49, "Neoverse-N2"}, {0xd4f, "Neoverse-V2"}};
    enum { ARM_LIMITED = 0x41 };
    double maker = probe_field_number(cpuinfo, "CPU implementer");
    double part = probe_field_number(cpuinfo, "CPU part");
    if (isnan(maker + part))
        return NULL;
    for (size_t i = 0; maker == ARM_LIMITED && i < G_N_ELEMENTS(cores); i++)
        if (cores[i].part == part)
            return g_strdup_printf("ARM %s", cores[i].name);
    return g_strdup_printf("ARM implementer 0x%x part 0x%x", (int)maker, (int)part);
}

static char *cpu_model(const char *cpuinfo)
{
    g_autofree char *arm = arm_model(cpuinfo);
    g_autofree char *name = arm ? g_steal_pointer(&arm) : field_line(cpuinfo, "model name");
    g_autofree char *board = field_line(cpuinfo, "Model");
    if (!board)
        board = probe_text("/sys/firmware/devicetree/base/model");
    double family = probe_field_number(cpuinfo, "cpu family");
    double model = probe_field_number(cpuinfo, "model");
    /* A hypervisor may give several generations one name. */
    if (name && !strpbrk(name, G_CSET_DIGITS) && !isnan(family + model))
        return g_strdup_printf("%s (family %g, model %g)", name, family, model);
    return g_strconcat(text_or(name, "unknown CPU"), board ? " on " : NULL, board, NULL);
}

/* The folder of this process's cgroup under CONTROLLER of version 1, or of version 2 if that is empty. */
static char *cgroup_folder(const char *controller)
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
    return g_build_filename("/sys/fs/cgroup", controller, found, NULL);
}

/* The tightest LIMIT from this process's cgroup up to the root, and optionally the folder that sets it. */
static double tightest(const char *controller, double (*limit)(const char *folder), char **where)
{
    double least = INFINITY;
    const char *const versions[] = {"", controller};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        g_autofree char *folder = cgroup_folder(versions[i]);
        for (; g_str_has_prefix(folder, "/sys/fs/cgroup"); text_take(&folder, g_path_get_dirname(folder))) {
            double value = limit(folder);
            if (value > 0 && value < least && where)
                text_take(where, g_strdup(folder));
            least = value > 0 ? MIN(least, value) : least;
        }
    }
    return least;
}

static double cpu_quota(const char *folder)
{
    g_autofree char *both = probe_text("%s/cpu.max", folder);
    if (!both)
        return probe_number("%s/cpu.cfs_quota_us", folder) / probe_number("%s/cpu.cfs_period_us", folder);
    char *period = NULL;
    double quota = g_ascii_strtod(both, &period);
    return quota / g_ascii_strtod(period, NULL);
}

static double memory_limit(const char *folder)
{
    return fmin(probe_number("%s/memory.max", folder), probe_number("%s/memory.limit_in_bytes", folder));
}

static double memory_bytes(const char *key)
{
    g_autofree char *memory = probe_text("/proc/meminfo");
    return probe_field_number(memory, key) * 1024;
}

double machine_available_memory(void)
{
    return fmin(memory_bytes("MemAvailable"), tightest("memory", memory_limit, NULL));
}

char *machine_throttle_file(void)
{
    g_autofree char *folder = NULL;
    tightest("cpu", cpu_quota, &folder);
    return folder ? g_build_filename(folder, "cpu.stat", NULL) : NULL;
}

double machine_throttled(const char *file)
{
    g_autofree char *text = file ? probe_text("%s", file) : NULL;
    return fmax(probe_field_number(text, "throttled_usec") / 1e6, probe_field_number(text, "throttled_time") / 1e9);
}

int machine_usable_cpus(void)
{
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

char *machine_hardware(void)
{
    g_autofree char *cpuinfo = probe_text("/proc/cpuinfo");
    g_autofree char *model = cpu_model(cpuinfo);
    /* The total moves by a few megabytes from one kernel to the next. */
    double gibibytes = ceil(memory_bytes("MemTotal") / (1 << 30));
    g_autofree char *hardware = g_strdup_printf("%s, %s, %s GiB", model, format_counted(machine_usable_cpus(), "CPU").s,
                                                format_count(gibibytes).s);
    return text_clean(hardware);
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
    g_autofree char *flags = field_line(cpuinfo, "flags");
    g_autofree char *vendor = probe_text("/sys/class/dmi/id/sys_vendor");
    char *type = probe_text("/sys/hypervisor/type");
    if (type || !flags)
        return type;
    return g_strdup(strstr(flags, " hypervisor") ? text_or(vendor, "yes") : "none");
}

static char *native_libraries(void)
{
    g_autofree char *worker = path_of_helper("noisefloor-native");
    char *output = NULL;
    g_spawn_sync(NULL, (char *[]){worker, "--libraries", NULL}, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output,
                 NULL, NULL, NULL);
    return output ? g_strstrip(output) : NULL;
}

Node *machine_facts(gboolean with_libraries)
{
    g_autofree char *cpuinfo = probe_text("/proc/cpuinfo");
    g_autofree char *model = cpu_model(cpuinfo);
    g_autofree char *governor = probe_text("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor");
    g_autofree char *virtual = hypervisor(cpuinfo);
    double quota = tightest("cpu", cpu_quota, NULL);
    struct utsname system = {0};
    struct timespec resolution = {0};
    uname(&system);
    clock_getres(CLOCK_MONOTONIC, &resolution);
    g_autofree char *kernel = g_strdup_printf("%s %s", system.sysname, system.release);

    Node *facts = node_new(NODE_MAP);
    add_fact(facts, "cpu", model);
    add_fact(facts, "architecture", system.machine);
    add_fact(facts, "usable_cpus", format_exact(machine_usable_cpus()).s);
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

char *machine_facts_line(const Node *facts)
{
    GString *line = g_string_new(NULL);
    FOR_EACH (Node, fact, facts->children)
        text_list_add(line, "; ", "%s %s", fact->key, fact->text);
    return g_string_free(line, FALSE);
}
