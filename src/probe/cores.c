#include "probe/cores.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "base/units.h"
#include "probe/probe.h"

/* Cores of one kind differ this much too, where the maker lets the best of them boost higher. */
static const double ALIKE = 0.85;

typedef struct {
    char *cpuinfo;
    char *paragraphs[CPU_SETSIZE]; /* of cpuinfo; NULL for a CPU that it does not list */
    double speeds[CPU_SETSIZE];    /* 1 for the fastest kind, and 0 if unknown */
    int count;
    gboolean mixed;
} Cores;

typedef enum { LITTLE = 1, BIG, PRIME } CoreSize;

typedef struct {
    int maker, part;
    CoreSize size;
    const char *name; /* it is part of a machine's identity, so one that had none keeps its numbers */
} ArmCore;

enum { ARM = 0x41, QUALCOMM = 0x51, APPLE = 0x61 };

static const ArmCore arm_cores[] = {
    {ARM, 0xd03, LITTLE, "Cortex-A53"}, {ARM, 0xd05, LITTLE, "Cortex-A55"}, {ARM, 0xd07, BIG, "Cortex-A57"},
    {ARM, 0xd08, BIG, "Cortex-A72"},    {ARM, 0xd09, BIG, "Cortex-A73"},    {ARM, 0xd0b, BIG, "Cortex-A76"},
    {ARM, 0xd0c, BIG, "Neoverse-N1"},   {ARM, 0xd40, BIG, "Neoverse-V1"},   {ARM, 0xd41, BIG, "Cortex-A78"},
    {ARM, 0xd49, BIG, "Neoverse-N2"},   {ARM, 0xd4f, BIG, "Neoverse-V2"},   {ARM, 0xc07, LITTLE, NULL},
    {ARM, 0xd04, LITTLE, NULL},         {ARM, 0xd46, LITTLE, NULL},         {ARM, 0xd80, LITTLE, NULL},
    {ARM, 0xd44, PRIME, NULL},          {ARM, 0xd48, PRIME, NULL},          {ARM, 0xd4e, PRIME, NULL},
    {ARM, 0xd82, PRIME, NULL},          {QUALCOMM, 0x801, LITTLE, NULL},    {QUALCOMM, 0x803, LITTLE, NULL},
    {QUALCOMM, 0x805, LITTLE, NULL},    {APPLE, 0x022, LITTLE, NULL},       {APPLE, 0x032, LITTLE, NULL},
};

/* ARM's /proc/cpuinfo has no model name, but numbers the maker and the core. FALSE on other machines. */
static gboolean find_arm_core(const char *paragraph, ArmCore *core)
{
    double maker = probe_field_number(paragraph, "CPU implementer");
    double part = probe_field_number(paragraph, "CPU part");
    if (isnan(maker + part))
        return FALSE;
    *core = (ArmCore){(int)maker, (int)part, BIG, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(arm_cores); i++)
        if (arm_cores[i].maker == core->maker && arm_cores[i].part == core->part)
            *core = arm_cores[i];
    return TRUE;
}

static double capacity(const Cores *cores, int cpu)
{
    (void)cores;
    return probe_number("/sys/devices/system/cpu/cpu%d/cpu_capacity", cpu);
}

/* LIST is the kernel's, such as "0-3,8". */
static gboolean is_listed(const char *list, int cpu)
{
    g_auto(GStrv) ranges = g_strsplit(list, ",", -1);
    for (char **range = ranges; *range; range++) {
        char *rest = NULL;
        long first = strtol(*range, &rest, 10);
        long last = *rest == '-' ? strtol(rest + 1, NULL, 10) : first;
        if (cpu >= first && cpu <= last)
            return TRUE;
    }
    return FALSE;
}

static double size_of_core(const Cores *cores, int cpu)
{
    ArmCore core;
    if (find_arm_core(cores->paragraphs[cpu], &core))
        return core.size;
    g_autofree char *efficient = probe_text("/sys/devices/cpu_atom/cpus");
    if (!efficient)
        return NAN;
    return is_listed(efficient, cpu) ? LITTLE : BIG;
}

static double top_frequency(const Cores *cores, int cpu)
{
    (void)cores;
    return probe_number("/sys/devices/system/cpu/cpu%d/cpufreq/cpuinfo_max_freq", cpu);
}

/* FALSE if SPEED_OF does not tell the cores apart. */
static gboolean rank_by(Cores *cores, double (*speed_of)(const Cores *cores, int cpu))
{
    double least = NAN;
    double most = NAN;
    for (int cpu = 0; cpu < cores->count; cpu++) {
        cores->speeds[cpu] = speed_of(cores, cpu);
        least = fmin(least, cores->speeds[cpu]);
        most = fmax(most, cores->speeds[cpu]);
    }
    gboolean differ = least < ALIKE * most;
    for (int cpu = 0; cpu < cores->count; cpu++) {
        double share = fmax(cores->speeds[cpu] / most, 0);
        cores->speeds[cpu] = !differ || share >= ALIKE ? 1 : share;
    }
    return differ;
}

static Cores *cores_read(void)
{
    Cores *cores = g_new0(Cores, 1);
    cores->cpuinfo = probe_text("/proc/cpuinfo");
    cores->count = (int)CLAMP(sysconf(_SC_NPROCESSORS_CONF), 1, CPU_SETSIZE);
    g_auto(GStrv) paragraphs = g_strsplit(text_or(cores->cpuinfo, ""), "\n\n", -1);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        double cpu = probe_field_number(*paragraph, "processor");
        if (cpu >= 0 && cpu < CPU_SETSIZE) {
            text_take(&cores->paragraphs[(int)cpu], g_strdup(*paragraph));
            cores->count = MAX(cores->count, (int)cpu + 1);
        }
    }
    double (*const sources[])(const Cores *, int) = {capacity, size_of_core, top_frequency};
    for (size_t i = 0; i < G_N_ELEMENTS(sources) && !cores->mixed; i++)
        cores->mixed = rank_by(cores, sources[i]);
    return cores;
}

static void cores_free(Cores *cores)
{
    for (int cpu = 0; cpu < cores->count; cpu++)
        g_free(cores->paragraphs[cpu]);
    g_free(cores->cpuinfo);
    g_free(cores);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cores, cores_free)

cpu_set_t cores_allowed(void)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    if (sched_getaffinity(0, sizeof cpus, &cpus) != 0)
        CPU_SET(0, &cpus);
    return cpus;
}

void cores_keep_fastest(cpu_set_t *cpus, int count)
{
    g_autoptr(Cores) cores = cores_read();
    while (CPU_COUNT(cpus) > count) {
        int slowest = -1;
        for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
            if (CPU_ISSET(cpu, cpus) && (slowest < 0 || cores->speeds[cpu] < cores->speeds[slowest]))
                slowest = cpu;
        CPU_CLR(slowest, cpus);
    }
}

static double busy_seconds(const char *stat, int cpu)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    CpuTimes own;
    CpuTimes system;
    probe_parse_cpu_times(stat, &one, &own, &system);
    return own.busy;
}

cpu_set_t cores_to_try(const cpu_set_t *cpus)
{
    enum { FEW = 3, LOOK_US = 200000 };
    if (CPU_COUNT(cpus) <= FEW)
        return *cpus;
    g_autoptr(Cores) cores = cores_read();
    g_autofree char *before = probe_text("/proc/stat");
    g_usleep(LOOK_US);
    g_autofree char *after = probe_text("/proc/stat");
    double busy[CPU_SETSIZE];
    for (int cpu = 0; cpu < cores->count; cpu++)
        busy[cpu] = busy_seconds(after, cpu) - busy_seconds(before, cpu);
    cpu_set_t chosen;
    CPU_ZERO(&chosen);
    for (int cpu = 0; cpu < cores->count; cpu++) {
        gboolean best = CPU_ISSET(cpu, cpus);
        for (int other = 0; best && other < cores->count; other++) {
            gboolean alike = fabs(cores->speeds[other] - cores->speeds[cpu]) < (1 - ALIKE) / 2;
            gboolean quieter = busy[other] < busy[cpu] - 1e-6 || (busy[other] < busy[cpu] + 1e-6 && other > cpu);
            best = !(CPU_ISSET(other, cpus) && alike && quieter);
        }
        if (best)
            CPU_SET(cpu, &chosen);
    }
    return chosen;
}

/* From a paragraph of cpuinfo, or all of it; NULL if that names nothing. */
static char *core_name(const char *text)
{
    ArmCore core;
    if (find_arm_core(text, &core))
        return core.name ? g_strdup_printf("ARM %s", core.name)
                         : g_strdup_printf("ARM implementer 0x%x part 0x%x", core.maker, core.part);
    return probe_field_line(text, "model name");
}

/* The names of CPUS in their order, with counts if there are several. Returns how many there are. */
static guint append_names(GString *text, const Cores *cores, const cpu_set_t *cpus)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    int counts[CPU_SETSIZE] = {0};
    for (int cpu = 0; cpu < cores->count; cpu++) {
        g_autofree char *name = CPU_ISSET(cpu, cpus) ? core_name(cores->paragraphs[cpu]) : NULL;
        guint index = names->len;
        if (!name)
            continue;
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index))
            g_ptr_array_add(names, g_steal_pointer(&name));
        counts[index]++;
    }
    if (names->len == 1)
        g_string_append(text, names->pdata[0]);
    for (guint i = 0; names->len > 1 && i < names->len; i++)
        text_list_add(text, " + ", "%d %s", counts[i], (char *)names->pdata[i]);
    return names->len;
}

static gboolean all_have_one_name(const Cores *cores)
{
    cpu_set_t all;
    memset(&all, 0xff, sizeof all);
    g_autoptr(GString) names = g_string_new(NULL);
    return append_names(names, cores, &all) <= 1;
}

static void append_speeds(GString *text, const Cores *cores, const cpu_set_t *cpus)
{
    int fast = 0;
    for (int cpu = 0; cpu < cores->count; cpu++)
        fast += CPU_ISSET(cpu, cpus) && cores->speeds[cpu] == 1;
    g_autoptr(GString) kinds = g_string_new(NULL);
    if (fast > 0)
        text_list_add(kinds, " + ", "%s", format_counted(fast, "fast core").s);
    if (fast < CPU_COUNT(cpus))
        text_list_add(kinds, " + ", "%s", format_counted(CPU_COUNT(cpus) - fast, "slow core").s);
    g_string_append_printf(text, " (%s)", kinds->str);
}

char *cores_describe(void)
{
    g_autoptr(Cores) cores = cores_read();
    cpu_set_t cpus = cores_allowed();
    GString *text = g_string_new(NULL);
    g_autofree char *first_name = core_name(cores->cpuinfo);
    if (append_names(text, cores, &cpus) == 0)
        g_string_append(text, text_or(first_name, "unknown CPU"));
    g_autofree char *board = probe_field_line(cores->cpuinfo, "Model");
    if (!board)
        board = probe_text("/sys/firmware/devicetree/base/model");
    double family = probe_field_number(cores->cpuinfo, "cpu family");
    double model = probe_field_number(cores->cpuinfo, "model");
    /* A hypervisor may give several generations one name. */
    if (first_name && !strpbrk(text->str, G_CSET_DIGITS) && !isnan(family + model))
        g_string_append_printf(text, " (family %g, model %g)", family, model);
    else if (board)
        g_string_append_printf(text, " on %s", board);
    if (cores->mixed && all_have_one_name(cores))
        append_speeds(text, cores, &cpus);
    return g_string_free(text, FALSE);
}
