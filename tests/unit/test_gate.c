/* The gate on injected counters, and the probes on a simulated tree. */
#include <math.h>

#include "probe/cgroup.h"
#include "probe/machine.h"
#include "runner/gate.h"
#include "suites.h"

static const GateRule STEADY = {0.6, 0.2, FALSE, SCOPE_OTHERS, 0.1, 0.05, 5};

/* Over 200 ms, with each quantity in CPUs. */
static Load load_of(int cpus, double busy, double own, double queued)
{
    CpuTimes times = {0.2 * cpus, 0.2 * busy, 0};
    return gate_load(&(LoadSample){0}, &(LoadSample){0.2, times, times, 0.2 * own, 0.2 * queued});
}

START_TEST(the_workers_own_spinning_does_not_defer)
{
    Load load = load_of(2, 2, 2, 0);
    ck_assert(load.system == 1 && load.others == 0 && !gate_defers(&STEADY, &load, FALSE));
    GateRule papers = STEADY;
    papers.scope = SCOPE_SYSTEM;
    ck_assert(gate_defers(&papers, &load, FALSE));
}
END_TEST

START_TEST(sharing_one_cpu_with_a_busy_program_defers)
{
    Load shared = load_of(1, 1, 0.5, 0.5);
    Load behind_runner = load_of(1, 1, 1, 0.5);
    ck_assert(shared.others < STEADY.threshold && gate_defers(&STEADY, &shared, FALSE));
    ck_assert(!gate_defers(&STEADY, &shared, TRUE));
    ck_assert(!gate_defers(&STEADY, &behind_runner, FALSE));
}
END_TEST

START_TEST(only_the_runs_own_cpus_count)
{
    g_autoptr(GString) stat = g_string_new("cpu  40 0 0 1240 0 0 0 0 0 0\n");
    for (int cpu = 0; cpu < 64; cpu++)
        g_string_append_printf(stat, "cpu%d %d 0 0 %d 0 0 0 0 0 0\n", cpu, cpu >= 62 ? 20 : 0, cpu >= 62 ? 0 : 20);
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    CPU_SET(62, &cpus);
    CPU_SET(63, &cpus);
    LoadSample sample = {.time = 0.2};
    probe_parse_cpu_times(stat->str, &cpus, &sample.ours, &sample.system);
    Load load = gate_load(&(LoadSample){0}, &sample);
    ck_assert(load.system < 0.04 && load.others == 1 && gate_defers(&STEADY, &load, FALSE));
}
END_TEST

START_TEST(guest_time_counts_once_and_steal_is_others)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    LoadSample sample = {.time = 1};
    probe_parse_cpu_times("cpu  30 0 0 40 10 0 0 20 30 0\n", &cpus, &sample.ours, &sample.system);
    Load load = gate_load(&(LoadSample){0}, &sample);
    ck_assert_double_eq_tol(load.others, 0.5, 1e-9);
    ck_assert_double_eq_tol(load.steal, 0.2, 1e-9);
}
END_TEST

START_TEST(load_is_within_bounds_or_unknown)
{
    Load no_tick = load_of(0, 0, 0, 0);
    ck_assert(isnan(no_tick.others) && !gate_defers(&STEADY, &no_tick, FALSE));
    ck_assert(load_of(1, 1.5, 0, 0).others == 1 && load_of(1, 0.5, 1, 0).others == 0);
}
END_TEST

START_TEST(the_window_trails_and_the_backoff_is_capped)
{
    g_autoptr(GArray) history = g_array_new(FALSE, FALSE, sizeof(LoadSample));
    for (int i = 0; i <= 10; i++)
        g_array_append_vals(history, &(LoadSample){.time = i / 8.0, .ours = {i / 8.0, MAX(i - 8, 0) / 8.0, 0}}, 1);
    ck_assert_double_eq(gate_trailing_load(history, 0.2).others, 1);
    ck_assert_uint_eq(history->len, 3);
    ck_assert(gate_backoff(&STEADY, 0) == 0.05 && gate_backoff(&STEADY, 3) == 0.2 && gate_backoff(&STEADY, 500) == 5);
}
END_TEST

START_TEST(an_arm_board_in_a_cgroup_is_described)
{
    sysroot_make();
    sysroot_write("/proc/cpuinfo", "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd08\nModel\t\t: Board 4\n");
    sysroot_write("/proc/meminfo", "MemTotal: 3900000 kB\nMemAvailable: 3000000 kB\n");
    sysroot_write("/proc/self/cgroup", "0::/jobs/one\n");
    sysroot_write("/sys/fs/cgroup/jobs/one/cpu.max", "max 100000\n");
    sysroot_write("/sys/fs/cgroup/jobs/cpu.max", "150000 100000\n");
    sysroot_write("/sys/fs/cgroup/jobs/cpu.stat", "nr_throttled 2\nthrottled_usec 250000\n");
    sysroot_write("/sys/fs/cgroup/jobs/memory.max", "1000000\n");
    g_autoptr(Node) facts = machine_facts(FALSE);
    g_auto(GStrv) files = cgroup_throttle_files();
    ck_assert_str_eq(node_text(facts, "cpu"), "ARM Cortex-A72 on Board 4");
    ck_assert_str_eq(node_text(facts, "cpu_quota"), "1.5");
    ck_assert(machine_throttled(files) == 0.25 && machine_available_memory() == 1e6);
    sysroot_remove();
}
END_TEST

void add_gate_tests(TCase *tests)
{
    tcase_add_test(tests, the_workers_own_spinning_does_not_defer);
    tcase_add_test(tests, sharing_one_cpu_with_a_busy_program_defers);
    tcase_add_test(tests, only_the_runs_own_cpus_count);
    tcase_add_test(tests, guest_time_counts_once_and_steal_is_others);
    tcase_add_test(tests, load_is_within_bounds_or_unknown);
    tcase_add_test(tests, the_window_trails_and_the_backoff_is_capped);
    tcase_add_test(tests, an_arm_board_in_a_cgroup_is_described);
}
