#include "plan/scenario.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

static const double INFER_WEIGHTS = 784 * 128 + 128 * 64 + 64 * 10;
static const double TRAIN_WEIGHTS = 32 * 64 + 64 * 32 + 32 * 1;
static const double MEGABYTE = 1e6;

Work scenario_work(const Scenario *scenario)
{
    double size = scenario->size;
    double batch = scenario->batch;
    switch (scenario->kernel) {
    case KERNEL_MATMUL: return (Work){.flops = 2 * size * size * size};
    case KERNEL_STREAM: return (Work){.bytes = 2 * size * MEGABYTE};
    case KERNEL_INFER: return (Work){.flops = batch * 2 * INFER_WEIGHTS, .samples = batch};
    case KERNEL_TRAIN: return (Work){.flops = batch * 3 * 2 * TRAIN_WEIGHTS, .samples = batch};
    default: return (Work){scenario->flops, scenario->bytes, batch};
    }
}

double scenario_memory(const Scenario *scenario)
{
    switch (scenario->kernel) {
    case KERNEL_MATMUL: return 3.0 * sizeof(double) * scenario->size * scenario->size;
    case KERNEL_STREAM: return 2 * MEGABYTE * scenario->size;
    case KERNEL_INFER: return sizeof(float) * (INFER_WEIGHTS + scenario->batch * (784.0 + 128 + 64 + 10));
    case KERNEL_TRAIN: return sizeof(float) * (5 * TRAIN_WEIGHTS + scenario->batch * 2 * (32.0 + 64 + 32 + 1));
    default: return 0;
    }
}

char *scenario_role(const Scenario *scenario)
{
    static const char *const roles[] = {NULL, "matrix", "stream", "inference", "training", "empty"};
    if (scenario->role || scenario->kernel == KERNEL_NONE)
        return text_clean(text_or(scenario->role, scenario->name));
    if (scenario->framework == FRAMEWORK_NATIVE)
        return g_strdup(roles[scenario->kernel]);
    return g_strdup_printf("%s %s", framework_names[scenario->framework], roles[scenario->kernel]);
}

static gboolean framework_has(Framework framework, KernelName kernel)
{
    switch (framework) {
    case FRAMEWORK_NUMPY: return kernel == KERNEL_MATMUL || kernel == KERNEL_STREAM;
    case FRAMEWORK_PYTORCH: return kernel == KERNEL_INFER;
    case FRAMEWORK_TENSORFLOW: return kernel == KERNEL_INFER || kernel == KERNEL_TRAIN;
    default: return TRUE;
    }
}

gboolean scenario_check(const Scenario *scenario, GError **error)
{
    const char *name = scenario->name;
    int kernel = scenario->kernel;
    if ((kernel != KERNEL_NONE) + !!scenario->command + !!scenario->python + !!scenario->worker != 1)
        return fail_input(error, "scenario '%s' needs exactly one of 'kernel', 'command', 'python' and 'worker'", name);
    if ((kernel == KERNEL_MATMUL || kernel == KERNEL_STREAM) && !scenario->size)
        return fail_input(error, "scenario '%s' needs a 'size'", name);
    if ((kernel == KERNEL_INFER || kernel == KERNEL_TRAIN) && !scenario->batch)
        return fail_input(error, "scenario '%s' needs a 'batch'", name);
    if (!framework_has(scenario->framework, kernel))
        return fail_input(error, "scenario '%s': %s has no kernel '%s'", name, framework_names[scenario->framework],
                          kernel_names[kernel]);
    if (scenario->input && !scenario->command)
        return fail_input(error,
                          "--input is a command's standard input, and '%s' is not a command; to check that a file "
                          "does not change, use --watch",
                          name);
    const char *command = scenario->command ? scenario->command : scenario->worker;
    g_autoptr(GError) syntax = NULL;
    if (command && !command_needs_shell(command) && !g_shell_parse_argv(command, NULL, NULL, &syntax))
        return fail_input(error, "cannot read the command '%s': %s", command, syntax->message);
    return TRUE;
}

static gboolean starts_with_shell_word(const char *command)
{
    static const char *const words[] = {".",   ":",  "cd",   "command", "eval",   "exec",  "exit",  "export", "read",
                                        "set", "if", "trap", "type",    "ulimit", "umask", "unset", "wait",   NULL};
    command += strspn(command, " \t");
    g_autofree char *first = g_strndup(command, strcspn(command, " \t"));
    return strchr(first, '=') || g_strv_contains(words, first);
}

gboolean command_needs_shell(const char *command)
{
    char quote = 0;
    for (const char *at = command; *at; at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
        else if (quote != '\'' && strchr(quote ? "$`" : "$`|&;<>()*?[~#!\n", *at))
            return TRUE;
    }
    return starts_with_shell_word(command);
}

static Node *filled_copy(const Node *node, const GPtrArray *choices)
{
    Node *copy = node_new(node->kind);
    copy->file = node->file;
    copy->line = node->line;
    if (node->text) {
        GString *text = g_string_new(node->text);
        for (guint i = 0; i < choices->len && text->len < YAML_MOST_BYTES / 64; i += 2)
            g_string_replace(text, choices->pdata[i], choices->pdata[i + 1], 64);
        copy->text = g_string_free(text, FALSE);
    }
    FOR_EACH (Node, child, node->children)
        if (!child->key || !text_same_name(child->key, "parameters"))
            node_add(copy, child->key, filled_copy(child, choices));
    return copy;
}

static gboolean count_combinations(const Node *parameters, guint *count, GError **error)
{
    *count = 1;
    if (parameters->kind != NODE_MAP || parameters->children->len > 16)
        return fail_at(error, parameters->file, parameters->line,
                       "'parameters' takes a map of up to 16 lists, such as {level: [1, 6, 9]}");
    FOR_EACH (Node, values, parameters->children) {
        gboolean plain = values->kind == NODE_LIST && values->children->len > 0;
        FOR_EACH (Node, value, values->children)
            plain = plain && value->kind == NODE_SCALAR && strlen(value->text) <= 4096;
        if (!plain)
            return fail_at(error, values->file, values->line, "the parameter '%s' takes a list of values", values->key);
        *count *= values->children->len;
        if (*count > SCENARIO_MOST_COMBINATIONS)
            return fail_at(error, values->file, values->line, "over the limit of %d combinations of parameters",
                           SCENARIO_MOST_COMBINATIONS);
    }
    return TRUE;
}

GPtrArray *scenario_expand(const Node *definition, const char *name, GError **error)
{
    const Node *parameters = node_get(definition, "parameters");
    guint count = 1;
    if (parameters && !count_combinations(parameters, &count, error))
        return NULL;
    GPtrArray *definitions = g_ptr_array_new_with_free_func((GDestroyNotify)node_free);
    name = text_or(node_text(definition, "name"), name);
    for (guint combination = 0; combination < count; combination++) {
        g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GString) full_name = g_string_new(name);
        for (guint i = 0, stride = count; parameters && i < parameters->children->len; i++) {
            const Node *values = parameters->children->pdata[i];
            stride /= values->children->len;
            const Node *value = values->children->pdata[combination / stride % values->children->len];
            char *placeholder = g_strdup_printf("{%s}", values->key);
            g_ptr_array_add(choices, placeholder);
            g_ptr_array_add(choices, g_strdup(value->text));
            if (!g_string_replace(full_name, placeholder, value->text, 1))
                g_string_append_printf(full_name, "-%s", value->text);
        }
        Node *filled = filled_copy(definition, choices);
        if (parameters) {
            g_ptr_array_remove(filled->children, node_get(filled, "name"));
            node_add(filled, "name", node_scalar(full_name->str));
        }
        g_ptr_array_add(definitions, filled);
    }
    return definitions;
}
