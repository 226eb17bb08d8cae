#include "probe/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

static char *path_from(const char *format, va_list arguments) G_GNUC_PRINTF(1, 0);

static char *path_from(const char *format, va_list arguments)
{
    g_autofree char *path = g_strdup_vprintf(format, arguments);
    return g_strconcat(text_or(g_getenv("NOISEFLOOR_SYSROOT"), ""), path, NULL);
}

char *probe_path(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *path = path_from(format, arguments);
    va_end(arguments);
    return path;
}

/* g_file_get_contents would add a stat and stdio to each of the probes between two observations. */
static char *read_text(char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    g_free(path);
    if (file < 0)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    char chunk[8192];
    ssize_t length = 0;
    while ((length = read(file, chunk, sizeof chunk)) > 0)
        g_string_append_len(text, chunk, length);
    int cause = errno;
    close(file);
    errno = cause;
    return length < 0 ? NULL : g_strstrip(g_string_free(g_steal_pointer(&text), FALSE));
}

char *probe_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *path = path_from(format, arguments);
    va_end(arguments);
    return read_text(path);
}

static double leading_number(const char *text)
{
    char *end = NULL;
    double number = text ? g_ascii_strtod(text, &end) : NAN;
    return end == text ? NAN : number;
}

double probe_number(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = read_text(path_from(format, arguments));
    va_end(arguments);
    return leading_number(text);
}

static const char *next_line(const char *line)
{
    const char *end = strchr(line, '\n');
    return end ? end + 1 : NULL;
}

const char *probe_field(const char *text, const char *key)
{
    size_t length = strlen(key);
    for (const char *line = text; line; line = next_line(line))
        if (strncmp(line, key, length) == 0 && line[length] && strchr(": \t", line[length]))
            return line + length + strspn(line + length, ": \t");
    return NULL;
}

double probe_field_number(const char *text, const char *key)
{
    return leading_number(probe_field(text, key));
}

char *probe_field_line(const char *text, const char *key)
{
    const char *value = probe_field(text, key);
    return value ? g_strndup(value, strcspn(value, "\n")) : NULL;
}

static double tick(void)
{
    return 1.0 / (double)sysconf(_SC_CLK_TCK);
}

/* The guest columns are left out, as user and nice already hold them. */
static void add_cpu_line(const char *numbers, CpuTimes *times)
{
    enum { IDLE = 3, IOWAIT = 4, STEAL = 7 };
    for (int column = 0; column <= STEAL && *numbers == ' '; column++) {
        char *end = NULL;
        double seconds = (double)strtoull(numbers, &end, 10) * tick();
        numbers = end;
        times->total += seconds;
        times->busy += column == IDLE || column == IOWAIT ? 0 : seconds;
        times->steal += column == STEAL ? seconds : 0;
    }
}

void probe_parse_cpu_times(const char *stat, const cpu_set_t *cpus, CpuTimes *ours, CpuTimes *system)
{
    *ours = *system = (CpuTimes){0};
    gboolean listed = FALSE;
    for (const char *line = stat; line && g_str_has_prefix(line, "cpu"); line = next_line(line)) {
        char *numbers = (char *)line + strlen("cpu");
        if (*numbers == ' ') {
            add_cpu_line(numbers, system);
            continue;
        }
        size_t cpu = strtoul(numbers, &numbers, 10);
        if (CPU_ISSET(cpu, cpus)) {
            add_cpu_line(numbers, ours);
            listed = TRUE;
        }
    }
    if (!listed)
        *ours = *system;
}

ProcessTimes probe_process_times(pid_t process)
{
    enum {
        STATE = 3,
        PARENT = 4,
        MINOR_FAULTS = 10,
        MAJOR_FAULTS = 12,
        USER = 14,
        CHILDREN_SYSTEM = 17,
        RSS = 24,
        LAST_CPU = 39
    };
    g_autofree char *stat = probe_text("/proc/%d/stat", process);
    const char *at = stat ? strrchr(stat, ')') : NULL;
    const char *name = at ? strchr(stat, '(') : NULL;
    if (!name || name > at)
        return (ProcessTimes){.page_faults = NAN, .rss_kb = NAN};
    ProcessTimes times = {0};
    g_strlcpy(times.name, name + 1, MIN((size_t)(at - name), sizeof times.name));
    for (int field = STATE; field <= LAST_CPU && (at = strchr(at + 1, ' ')); field++) {
        double value = (double)strtoll(at, NULL, 10);
        if (field == PARENT)
            times.parent = (pid_t)value;
        else if (field == MINOR_FAULTS || field == MAJOR_FAULTS)
            times.page_faults += value;
        else if (field >= USER && field <= CHILDREN_SYSTEM)
            times.cpu += value * tick();
        else if (field == RSS)
            times.rss_kb = value * (double)sysconf(_SC_PAGESIZE) / 1024;
        else if (field == LAST_CPU)
            times.last_cpu = (int)value;
    }
    return times;
}

GArray *probe_processes(void)
{
    GArray *processes = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_autofree char *folder = probe_path("/proc");
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        pid_t process = (pid_t)strtol(name, NULL, 10);
        if (process > 0)
            g_array_append_val(processes, process);
    }
    return processes;
}

double probe_queued(pid_t process)
{
    g_autofree char *text = probe_text("/proc/%d/schedstat", process);
    return leading_number(text ? strchr(text, ' ') : NULL) / 1e9;
}

ProcessCounters probe_process_counters(pid_t process)
{
    ProcessTimes times = probe_process_times(process);
    g_autofree char *status = probe_text("/proc/%d/status", process);
    g_autofree char *io = probe_text("/proc/%d/io", process);
    return (ProcessCounters){
        times.page_faults,
        times.rss_kb,
        probe_field_number(status, "VmHWM"),
        probe_field_number(status, "voluntary_ctxt_switches") +
            probe_field_number(status, "nonvoluntary_ctxt_switches"),
        probe_field_number(io, "read_bytes") + probe_field_number(io, "write_bytes"),
        probe_queued(process),
    };
}

double probe_memory_use(void)
{
    g_autofree char *memory = probe_text("/proc/meminfo");
    return 1 - probe_field_number(memory, "MemAvailable") / probe_field_number(memory, "MemTotal");
}

double probe_frequency(const cpu_set_t *cpus)
{
    double sum = 0;
    int count = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE && count < 4 && !isnan(sum); cpu++) {
        if (CPU_ISSET(cpu, cpus)) {
            sum += probe_number("/sys/devices/system/cpu/cpu%d/cpufreq/scaling_cur_freq", cpu);
            count++;
        }
    }
    return sum / count / 1000;
}

char *probe_find_thermometer(void)
{
    static const char *const chips[] = {"coretemp", "k10temp", "zenpower", "cpu_thermal", NULL};
    enum { MOST_SENSORS = 32 };
    for (int i = 0; i < MOST_SENSORS; i++) {
        g_autofree char *chip = probe_text("/sys/class/hwmon/hwmon%d/name", i);
        if (chip && text_index(chip, chips) >= 0)
            return g_strdup_printf("/sys/class/hwmon/hwmon%d/temp1_input", i);
    }
    int zone = 0;
    for (int i = MOST_SENSORS; i-- > 0;) {
        g_autofree char *type = probe_text("/sys/class/thermal/thermal_zone%d/type", i);
        if (type && (strstr(type, "pkg") || strstr(type, "cpu") || strstr(type, "soc")))
            zone = i;
    }
    g_autofree char *file = g_strdup_printf("/sys/class/thermal/thermal_zone%d/temp", zone);
    return isnan(probe_number("%s", file)) ? NULL : g_steal_pointer(&file);
}
