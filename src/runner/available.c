#include "runner/available.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/hangup.h"
#include "base/paths.h"
#include "base/units.h"
#include "probe/cores.h"
#include "probe/energy.h"
#include "probe/machine.h"
#include "runner/launch.h"

static const char *const module_names[] = {NULL, "numpy", "torch", "tensorflow"};

gboolean available_cpus(const Context *context, cpu_set_t *cpus, GError **error)
{
    cpu_set_t allowed = cores_allowed();
    *cpus = allowed;
    if (context->cpus)
        CPU_ZERO(cpus);
    for (guint i = 0; context->cpus && i < context->cpus->len; i++) {
        int cpu = g_array_index(context->cpus, int, i);
        if (!CPU_ISSET(cpu, &allowed))
            return fail_input(error,
                              "the context '%s' asks for CPU %d, which is not among the %d that may be used here",
                              context->name, cpu, CPU_COUNT(&allowed));
        CPU_SET(cpu, cpus);
    }
    if (context->cpu_count > CPU_COUNT(cpus))
        return fail_input(error, "the context '%s' asks for %d CPUs, but there are %d", context->name,
                          context->cpu_count, CPU_COUNT(cpus));
    if (context->cpu_count)
        cores_keep_fastest(cpus, context->cpu_count);
    return TRUE;
}

static gboolean has_module(const char *interpreter, char **environment, const char *module)
{
    static GMutex lock;
    static GHashTable *answers;
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
    if (!answers)
        answers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key = g_strconcat(interpreter, "\n", g_environ_getenv(environment, "PYTHONPATH"), NULL);
    char *found = g_hash_table_lookup(answers, key);
    if (!found) {
        g_autofree char *worker = path_of_helper("python/worker.py");
        const char *arguments[] = {interpreter,     "-B", worker, "find", module_names[1], module_names[2],
                                   module_names[3], NULL};
        if (!g_spawn_sync("/", (char **)arguments, environment, G_SPAWN_STDERR_TO_DEV_NULL, hangup_child_setup(), NULL,
                          &found, NULL, NULL, NULL))
            return FALSE;
        g_hash_table_insert(answers, g_steal_pointer(&key), found);
    }
    return strstr(found, module) != NULL;
}

static gboolean check_python(const Plan *plan, const Context *context, const Scenario *scenario, GError **error)
{
    /* A build step may be what makes the interpreter or the file. */
    if (scenario->build)
        return TRUE;
    g_autofree char *interpreter = launch_interpreter(plan, context, scenario, error);
    if (!interpreter)
        return FALSE;
    g_autofree char *file =
        scenario->workload.kind == WORKLOAD_PYTHON ? launch_python_file(plan, context, scenario) : NULL;
    if (file)
        return g_file_test(file, G_FILE_TEST_IS_REGULAR) || fail_input(error, "there is no Python file %s", file);
    const char *module = module_names[scenario->workload.framework];
    g_auto(GStrv) environment = launch_environment(plan, context, (Configuration){scenario, 0});
    return has_module(interpreter, environment, module) ||
           fail_input(error,
                      "%s has no %s; `pip install %s`, or name another Python with --interpreter or a context's "
                      "'python'",
                      interpreter, module, module);
}

gboolean available_scenario(const Plan *plan, const Context *context, const Scenario *scenario, GError **error)
{
    double needed = workload_memory(&scenario->workload);
    double memory = needed > 0 ? machine_available_memory() : 0;
    if (needed > memory)
        return fail_input(error, "it needs %s of memory, and %s is available; choose a smaller scenario",
                          format_value(UNIT_KIB, needed / 1024).s, format_value(UNIT_KIB, memory / 1024).s);
    g_autofree char *folder = launch_folder(plan, context, scenario);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail_input(error, "there is no folder %s", folder);
    return !workload_uses_python(&scenario->workload) || check_python(plan, context, scenario, error);
}

static gboolean check_input(const Plan *plan, const Context *context, const Scenario *scenario, const char *input,
                            GError **error)
{
    g_autofree char *path = launch_input(plan, context, scenario, input);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) || fail_input(error, "there is no input file %s", path);
}

static gboolean check_inputs(const Plan *plan, const Context *context, GError **error)
{
    FOR_EACH (Scenario, scenario, plan->scenarios)
        if (scenario->build || scenario->setup) /* which may be what makes them */
            return TRUE;
    FOR_EACH (Scenario, scenario, plan->scenarios) {
        if (scenario->input && !check_input(plan, context, scenario, scenario->input, error))
            return FALSE;
        for (char **input = plan->compare.inputs; input && *input; input++)
            if (!check_input(plan, context, scenario, *input, error))
                return FALSE;
    }
    return TRUE;
}

gboolean available_plan(const Plan *plan, const Context *context, GError **error)
{
    cpu_set_t cpus;
    if (!available_cpus(context, &cpus, error))
        return FALSE;
    FOR_EACH (Scenario, scenario, plan->scenarios) {
        if (!available_scenario(plan, context, scenario, error)) {
            g_prefix_error(error, "'%s' is unavailable: ", scenario->name);
            return FALSE;
        }
    }
    if (!check_inputs(plan, context, error))
        return FALSE;
    g_autoptr(Meter) meter = plan->energy.on ? meter_open(error) : NULL;
    return meter || !plan->energy.on;
}
