#include "model/items.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

enum { DAY = 86400 };

#define AT(member) .offset = offsetof(Context, member)

static const Field load_fields[] = {
    {"busy", FIELD_SECONDS, AT(load_busy), .max = 3600},
    {"quiet", FIELD_SECONDS, AT(load_quiet), .max = 3600},
    {0},
};

static const Field context_fields[] = {
    {"name", FIELD_TEXT, AT(name)},
    {"description", FIELD_TEXT, AT(description)},
    {"cpus", FIELD_INTS, AT(cpus), .max = 1023},
    {"cpu_count", FIELD_INT, AT(cpu_count), .min = 1, .max = 1024},
    {"nice", FIELD_INT, AT(nice), .min = -20, .max = 19},
    {"fixed_addresses", FIELD_BOOL, AT(fixed_addresses)},
    {"env", FIELD_ENV, AT(env)},
    {"python", FIELD_TEXT, AT(python)},
    {"launcher", FIELD_TEXT, AT(launcher)},
    {"program", FIELD_TEXT, AT(program)},
    {"heartbeat", FIELD_SECONDS, AT(heartbeat), .min = 1, .max = 3600},
    {"load", FIELD_GROUP, .fields = load_fields},
    {0},
};

#undef AT
#define AT(member) .offset = offsetof(Condition, member)

static const char *const scope_names[] = {"others", "system", NULL};

static const Field gate_fields[] = {
    {"threshold", FIELD_SHARE, AT(gate.threshold), .max = 1, .keep_zero = TRUE},
    {"window", FIELD_SECONDS, AT(gate.window), .min = 0.01, .max = 10},
    {"pause", FIELD_BOOL, AT(gate.pause), .keep_zero = TRUE},
    {"scope", FIELD_CHOICE, AT(gate.scope), .choices = scope_names, .keep_zero = TRUE},
    {"run_queue", FIELD_SHARE, AT(gate.run_queue), .max = 1, .keep_zero = TRUE},
    {"backoff", FIELD_SECONDS, AT(gate.backoff), .min = 0.001, .max = 60},
    {"longest_backoff", FIELD_SECONDS, AT(gate.longest_backoff), .min = 0.001, .max = 3600},
    {0},
};

static const Field limit_fields[] = {
    {"failures", FIELD_INT, AT(most_failures), .min = 1, .max = 1000},
    {"deferrals", FIELD_INT, AT(most_deferrals), .min = 1, .max = 1e6},
    {"retry", FIELD_SECONDS, AT(retry_limit), .min = 0.01, .max = DAY},
    {"block", FIELD_SECONDS, AT(block_limit), .min = 0.01, .max = 7 * DAY},
    {"start", FIELD_SECONDS, AT(start_limit), .min = 0.01, .max = DAY},
    {"short_blocks", FIELD_INT, AT(most_short_blocks), .min = 1, .max = 1e6},
    {0},
};

static const Field condition_fields[] = {
    {"name", FIELD_TEXT, AT(name)},
    {"description", FIELD_TEXT, AT(description)},
    {"gate", FIELD_GROUP, .fields = gate_fields},
    {"warmup", FIELD_INT, AT(warmup), .max = 1e6, .keep_zero = TRUE},
    {"duet", FIELD_BOOL, AT(duet)},
    {"session_delay", FIELD_SECONDS, AT(session_delay), .max = DAY, .keep_zero = TRUE},
    {"pacing", FIELD_SECONDS, AT(pacing), .max = 3600, .keep_zero = TRUE},
    {"limits", FIELD_GROUP, .fields = limit_fields},
    {0},
};

#undef AT
#define AT(member) .offset = offsetof(Scenario, member)

static const char *const output_names[] = {"drain", "discard", NULL};

static const char *const remedy_names[] = {"none", "pin", "priority", "fixed-addresses", NULL};

gboolean check_pattern(const char *pattern, GError **error)
{
    g_autoptr(GError) syntax = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, &syntax);
    return regex || fail_input(error, "%s", syntax->message);
}

static gboolean check_unit(const char *name, GError **error)
{
    return time_unit_ns(name) > 0 || fail_unknown(error, "unit", name, NAMES("ns", "us", "ms", "s"));
}

static const Field scenario_fields[] = {
    {"name", FIELD_TEXT, AT(name)},
    {"description", FIELD_TEXT, AT(description)},
    {"role", FIELD_TEXT, AT(role)},
    {"kernel", FIELD_CHOICE, AT(workload.kernel), .choices = kernel_names},
    {"framework", FIELD_CHOICE, AT(workload.framework), .choices = framework_names},
    {"size", FIELD_INT, AT(workload.size), .min = 1, .max = 1e6},
    {"batch", FIELD_INT, AT(workload.batch), .min = 1, .max = 1e6},
    {"command", FIELD_TAGGED, AT(workload.tagged), .tag = WORKLOAD_COMMAND},
    {"python", FIELD_TAGGED, AT(workload.tagged), .tag = WORKLOAD_PYTHON},
    {"worker", FIELD_TAGGED, AT(workload.tagged), .tag = WORKLOAD_WORKER},
    {"harness", FIELD_CHOICE, AT(workload.harness), .choices = harness_names},
    {"results", FIELD_TEXT, AT(workload.results)},
    {"time_from", FIELD_TEXT, AT(workload.time_from), .check = check_pattern},
    {"unit", FIELD_TEXT, AT(workload.unit), .check = check_unit},
    {"benchmark", FIELD_TEXT, AT(workload.benchmark)},
    {"suite", FIELD_INT, AT(workload.suite), .max = 1e6},
    {"shell", FIELD_BOOL, AT(shell)},
    {"shell_program", FIELD_TEXT, AT(shell_program)},
    {"exit_codes", FIELD_INTS, AT(exit_codes), .max = 255},
    {"stdout", FIELD_CHOICE, AT(stdout_mode), .choices = output_names, .keep_zero = TRUE},
    {"threads", FIELD_INT, AT(threads), .min = 1, .max = 1024},
    {"smaller", FIELD_TEXT, AT(smaller)},
    {"flops", FIELD_NUMBER, AT(workload.flops), .max = 1e24},
    {"bytes", FIELD_NUMBER, AT(workload.bytes), .max = 1e24},
    {"origin", FIELD_TEXT, AT(origin)},
    {"dir", FIELD_TEXT, AT(dir)},
    {"revision", FIELD_TEXT, AT(revision)},
    {"checkout", FIELD_TEXT, AT(checkout)},
    {"borrowed", FIELD_TEXTS, AT(borrowed)},
    {"interpreter", FIELD_TEXT, AT(interpreter)},
    {"env", FIELD_ENV, AT(env)},
    {"build", FIELD_TEXT, AT(build)},
    {"setup", FIELD_TEXT, AT(setup)},
    {"prepare", FIELD_TEXT, AT(prepare)},
    {"cleanup", FIELD_TEXT, AT(cleanup)},
    {"timeout", FIELD_SECONDS, AT(timeout), .min = 0.001, .max = 7 * DAY},
    {"input", FIELD_TEXT, AT(input)},
    {"output", FIELD_TEXT, AT(output)},
    {"label", FIELD_TEXT, AT(label)},
    {"control", FIELD_BOOL, AT(is_control)},
    {"remedy", FIELD_CHOICE, AT(remedy.kind), .choices = remedy_names},
    {"remedy_cpu", FIELD_INT, AT(remedy.cpu), .max = 1023},
    {"values", FIELD_MAP, AT(workload.parameters)},
    {"parameters", .type = FIELD_OTHER},
    {0},
};

static void free_context(void *item)
{
    schema_clear(context_fields, item);
    g_free(item);
}

static void free_condition(void *item)
{
    schema_clear(condition_fields, item);
    g_free(item);
}

static void free_scenario(void *item)
{
    schema_clear(scenario_fields, item);
    g_free(item);
}

const ItemKind context_kind = {"context", "contexts", context_fields, sizeof(Context), free_context};
const ItemKind condition_kind = {"condition", "conditions", condition_fields, sizeof(Condition), free_condition};
const ItemKind scenario_kind = {"scenario", "scenarios", scenario_fields, sizeof(Scenario), free_scenario};

void *item_copy(const ItemKind *kind, const void *item)
{
    g_autoptr(Node) fields = schema_write(kind->fields, item);
    void *copy = g_malloc0(kind->size);
    schema_read(kind->fields, copy, fields, NULL);
    return copy;
}

GPtrArray *item_list_new(const ItemKind *kind)
{
    return g_ptr_array_new_with_free_func(kind->free);
}

void *item_find(const GPtrArray *items, const char *name)
{
    FOR_EACH (Item, item, items)
        if (g_strcmp0(item->name, name) == 0)
            return item;
    return NULL;
}

const char *scenario_typed(const Scenario *scenario)
{
    WorkloadKind kind = scenario->workload.kind;
    return kind == WORKLOAD_COMMAND || kind == WORKLOAD_PYTHON || scenario->workload.harness ? scenario->workload.text
                                                                                             : scenario->name;
}

char *scenario_role(const Scenario *scenario)
{
    static const char *const roles[] = {NULL, "matrix", "stream", "inference", "training", "empty"};
    const Workload *workload = &scenario->workload;
    if (scenario->role || workload->kernel == KERNEL_NONE)
        return text_clean(text_or(scenario->role, scenario->name));
    if (workload->framework == FRAMEWORK_NATIVE)
        return g_strdup(roles[workload->kernel]);
    return g_strdup_printf("%s %s", framework_names[workload->framework], roles[workload->kernel]);
}

gboolean scenario_check(const Scenario *scenario, GError **error)
{
    if (scenario->input && !scenario_is_command(scenario))
        return fail_input(error,
                          "--input is a command's standard input, and '%s' is not a command; to check that a file "
                          "does not change, use --watch",
                          scenario->name);
    if (scenario_is_command(scenario) && g_strcmp0(scenario->shell_program, NO_SHELL) == 0 &&
        command_has_operator(scenario->workload.text))
        return fail_input(error, "'%s' has |, &, ;, < or > in it, which need a shell; quote them, or leave out -N",
                          scenario->workload.text);
    return workload_check(&scenario->workload, scenario->name, error);
}

ShortText remedy_phrase(Remedy remedy)
{
    switch (remedy.kind) {
    case REMEDY_PIN: return format_short("pinned to CPU %d", remedy.cpu);
    case REMEDY_PRIORITY: return format_short("priority, nice %d", REMEDY_NICENESS);
    case REMEDY_FIXED_ADDRESSES: return (ShortText){"address randomisation off"};
    default: return (ShortText){"again"};
    }
}
