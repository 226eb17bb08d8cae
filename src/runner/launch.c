#include "runner/launch.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/units.h"
#include "runner/shell.h"

char *launch_base(const Plan *plan, const Context *context)
{
    if (!plan->folder || (context->launcher && !g_file_test(plan->folder, G_FILE_TEST_IS_DIR)))
        return g_get_current_dir();
    return path_resolve(plan->folder, NULL);
}

static char *origin_of(const Plan *plan, const Context *context, const Scenario *scenario)
{
    g_autofree char *base = launch_base(plan, context);
    g_autofree char *origin = path_resolve(text_or(scenario->origin, "."), base);
    return g_file_test(origin, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&origin) : g_steal_pointer(&base);
}

char *launch_folder(const Plan *plan, const Context *context, const Scenario *scenario)
{
    if (!scenario->dir)
        return scenario_is_users(scenario) ? launch_base(plan, context) : g_strdup("/");
    g_autofree char *origin = origin_of(plan, context, scenario);
    return path_resolve(scenario->dir, origin);
}

/* PATH as it lies beside the scenario's definition if it is there, or else in the scenario's folder. */
static char *locate(const Plan *plan, const Context *context, const Scenario *scenario, const char *path)
{
    g_autofree char *origin = origin_of(plan, context, scenario);
    g_autofree char *folder = launch_folder(plan, context, scenario);
    g_autofree char *beside = path_resolve(path, origin);
    return g_file_test(beside, G_FILE_TEST_EXISTS) || !scenario->dir ? g_steal_pointer(&beside)
                                                                     : path_resolve(path, folder);
}

char *launch_input(const Plan *plan, const Context *context, const Scenario *variant, const char *input)
{
    g_autofree char *base = launch_base(plan, context);
    g_autofree char *folder = launch_folder(plan, context, variant);
    g_autofree char *path = path_resolve(input, base);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : path_resolve(input, folder);
}

char *launch_python_file(const Plan *plan, const Context *context, const Scenario *scenario)
{
    return locate(plan, context, scenario, scenario->workload.text);
}

char *launch_find_program(const char *name, char **environment, const char *folder)
{
    g_auto(GStrv) places = g_strsplit(text_or(g_environ_getenv(environment, "PATH"), "/usr/bin:/bin"), ":", -1);
    for (char **place = places; *place; place++) {
        g_autofree char *absolute = g_canonicalize_filename(*place, folder);
        g_autofree char *path = g_build_filename(absolute, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) && !g_file_test(path, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

char *launch_interpreter(const Plan *plan, const Context *context, const Scenario *scenario, GError **error)
{
    const char *name = text_or(scenario->interpreter, text_or(context->python, "python3"));
    g_auto(GStrv) environment = launch_environment(plan, context, (Configuration){scenario, 0});
    g_autofree char *folder = launch_folder(plan, context, scenario);
    g_autofree char *path =
        strchr(name, '/') ? locate(plan, context, scenario, name) : launch_find_program(name, environment, folder);
    if (path && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer(&path);
    fail_input(error,
               "there is no Python at '%s'; install one, or name yours with --interpreter or a context's 'python'",
               name);
    return NULL;
}

char *launch_fill(const char *text, Configuration configuration)
{
    GString *filled = g_string_new(text);
    g_string_replace(filled, "{threads}", format_exact(MAX(configuration.threads, 1)).s, 0);
    return g_string_free(filled, FALSE);
}

static GStrv with_number(GStrv environment, const char *name, int number)
{
    return g_environ_setenv(environment, name, format_exact(number).s, TRUE);
}

static GStrv with_settings(GStrv environment, char **settings, Configuration configuration)
{
    for (; settings && *settings; settings++) {
        g_autofree char *filled = launch_fill(*settings, configuration);
        g_auto(GStrv) pair = g_strsplit(filled, "=", 2);
        environment = g_environ_setenv(environment, pair[0], pair[1], TRUE);
    }
    return environment;
}

GStrv launch_environment(const Plan *plan, const Context *context, Configuration configuration)
{
    static const char *const thread_counts[] = {"NOISEFLOOR_THREADS",     "OMP_NUM_THREADS",  "OPENBLAS_NUM_THREADS",
                                                "MKL_NUM_THREADS",        "BLIS_NUM_THREADS", "NUMEXPR_NUM_THREADS",
                                                "TF_NUM_INTRAOP_THREADS", "RAYON_NUM_THREADS"};
    const Scenario *scenario = configuration.scenario;
    GStrv environment = with_settings(g_get_environ(), context->env, configuration);
    for (size_t i = 0; configuration.threads && i < G_N_ELEMENTS(thread_counts); i++)
        environment = with_number(environment, thread_counts[i], configuration.threads);
    if (!scenario_is_command(scenario)) {
        environment = with_number(environment, "NOISEFLOOR_SEED", plan->seed);
        environment = with_number(environment, "NOISEFLOOR_OBSERVATIONS", plan->observations);
        environment = with_number(environment, "NOISEFLOOR_SIZE", scenario->workload.size);
        environment = with_number(environment, "NOISEFLOOR_BATCH", scenario->workload.batch);
    }
    g_autofree char *folder = launch_folder(plan, context, scenario);
    environment = g_environ_setenv(environment, "PWD", folder, TRUE);
    return with_settings(environment, scenario->env, configuration);
}

/* Sides that are compared must pay for the same shell. */
static gboolean group_needs_bash(const Plan *plan, const Scenario *scenario)
{
    const Group *group = plan_group_of(plan, scenario);
    if (!group)
        return shell_needs_bash(scenario->workload.text);
    FOR_EACH (Scenario, other, group->variants)
        if (scenario_is_command(other) && shell_needs_bash(other->workload.text))
            return TRUE;
    return FALSE;
}

static GStrv command_words(const char *command, gboolean shell, gboolean bash, Configuration configuration,
                           GError **error)
{
    g_autofree char *filled = launch_fill(command, configuration);
    if (shell)
        return shell_arguments(configuration.scenario->shell_program, filled, bash, error);
    GStrv words = NULL;
    g_shell_parse_argv(filled, NULL, &words, error);
    return words;
}

static gboolean add_command(GStrvBuilder *arguments, const Plan *plan, const Context *context,
                            Configuration configuration, const char *more, GError **error)
{
    const Scenario *scenario = configuration.scenario;
    g_autofree char *command = g_strjoin(" ", scenario->workload.text, more, NULL);
    gboolean bash = scenario->shell && group_needs_bash(plan, scenario);
    g_auto(GStrv) words = command_words(command, scenario->shell, bash, configuration, error);
    if (!words)
        return FALSE;
    g_auto(GStrv) environment = launch_environment(plan, context, configuration);
    g_autofree char *folder = launch_folder(plan, context, scenario);
    g_autofree char *program =
        strchr(words[0], '/') ? g_strdup(words[0]) : launch_find_program(words[0], environment, folder);
    if (!program)
        return fail_run(error, "the command '%s' was not found on the PATH", words[0]);
    g_autofree char *worker = path_of_helper("noisefloor-command");
    g_autofree char *input = scenario->input ? launch_input(plan, context, scenario, scenario->input) : NULL;
    g_autoptr(GString) codes = g_string_new(scenario->exit_codes ? "," : "");
    for (guint i = 0; scenario->exit_codes && i < scenario->exit_codes->len; i++)
        g_string_append_printf(codes, "%d,", g_array_index(scenario->exit_codes, int, i));
    g_strv_builder_add_many(arguments, worker, scenario->stdout_mode == OUTPUT_DISCARD ? "discard" : "drain",
                            text_or(input, "/dev/null"), codes->str, program, NULL);
    g_strv_builder_addv(arguments, (const char **)words);
    return TRUE;
}

/* The Python worker, which is to load WHAT from SOURCE. */
static gboolean add_python(GStrvBuilder *arguments, const Plan *plan, const Context *context, const Scenario *scenario,
                           const char *source, const char *what, GError **error)
{
    g_autofree char *interpreter = launch_interpreter(plan, context, scenario, error);
    g_autofree char *worker = path_of_helper("python/worker.py");
    g_strv_builder_add_many(arguments, interpreter, "-B", worker, source, what, NULL);
    return interpreter != NULL;
}

GStrv launch_arguments(const Plan *plan, const Context *context, Configuration configuration, const char *more,
                       GError **error)
{
    const Scenario *scenario = configuration.scenario;
    const Workload *workload = &scenario->workload;
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_autofree char *file = NULL;
    gboolean found = TRUE;
    switch ((WorkloadKind)workload->kind) {
    case WORKLOAD_WORKER:
        return command_words(workload->text, command_needs_shell(workload->text), shell_needs_bash(workload->text),
                             configuration, error);
    case WORKLOAD_COMMAND: found = add_command(arguments, plan, context, configuration, more, error); break;
    case WORKLOAD_PYTHON:
        file = launch_python_file(plan, context, scenario);
        found = add_python(arguments, plan, context, scenario, "file", file, error);
        break;
    case WORKLOAD_KERNEL:
        file = path_of_helper("noisefloor-native");
        if (workload->framework == FRAMEWORK_NATIVE)
            g_strv_builder_add_many(arguments, file, kernel_names[workload->kernel], NULL);
        else
            found = add_python(arguments, plan, context, scenario, framework_names[workload->framework],
                               kernel_names[workload->kernel], error);
        break;
    }
    return found ? g_strv_builder_end(arguments) : NULL;
}
