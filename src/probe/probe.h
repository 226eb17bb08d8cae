/* Readings from /proc and /sys, or from under NOISEFLOOR_SYSROOT. What the machine does not give is NaN. */
#pragma once

#include <glib.h>
#include <sched.h>

char *probe_path(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The file's text without its surrounding spaces, or NULL with errno set. */
char *probe_text(const char *format, ...) G_GNUC_PRINTF(1, 2);
double probe_number(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* What follows KEY and its colon or spaces at the start of a line of TEXT, to the end of TEXT; or NULL. */
const char *probe_field(const char *text, const char *key);
double probe_field_number(const char *text, const char *key);

/* The same to the end of its line, as a copy. */
char *probe_field_line(const char *text, const char *key);

/* Seconds of CPU, summed over some CPUs. Busy time includes steal. */
typedef struct {
    double total, busy, steal;
} CpuTimes;

/* From the text of /proc/stat: the times of CPUS, and of the whole system. */
void probe_parse_cpu_times(const char *stat, const cpu_set_t *cpus, CpuTimes *ours, CpuTimes *system);

typedef struct {
    double cpu; /* seconds, with those of reaped children */
    double page_faults, rss_kb;
    pid_t parent;
    int last_cpu;
    char name[16]; /* of its program, and never its arguments */
} ProcessTimes;

ProcessTimes probe_process_times(pid_t process);

/* The pid_t of every process that can be seen. */
GArray *probe_processes(void);

/* Seconds that its main thread has waited for a CPU. */
double probe_queued(pid_t process);

typedef struct {
    double page_faults, rss_kb, peak_rss_kb, context_switches, io_bytes, queued;
} ProcessCounters;

ProcessCounters probe_process_counters(pid_t process);

/* The share of memory in use. */
double probe_memory_use(void);

/* The mean over up to four of CPUS, in MHz. */
double probe_frequency(const cpu_set_t *cpus);

/* The file of the likeliest CPU temperature sensor, for probe_number, which gives millidegrees; or NULL. */
char *probe_find_thermometer(void);
