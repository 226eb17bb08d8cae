#include "model/workload.h"

#include <string.h>

#include "base/error.h"

const char *const workload_kind_names[] = {"kernel", "command", "python", "worker", NULL};
const char *const harness_names[] = {"none", "c", "go", "gbench", NULL};
const char *const kernel_names[] = {"none", "matmul", "stream", "mlp-infer", "mlp-train", "empty", NULL};
const char *const framework_names[] = {"native", "numpy", "pytorch", "tensorflow", NULL};

static const double INFER_WEIGHTS = 784 * 128 + 128 * 64 + 64 * 10;
static const double TRAIN_WEIGHTS = 32 * 64 + 64 * 32 + 32 * 1;
static const double MEGABYTE = 1e6;

Work workload_work(const Workload *workload)
{
    double size = workload->size;
    double batch = workload->batch;
    switch (workload->kernel) {
    case KERNEL_MATMUL: return (Work){.flops = 2 * size * size * size};
    case KERNEL_STREAM: return (Work){.bytes = 2 * size * MEGABYTE};
    case KERNEL_INFER: return (Work){.flops = batch * 2 * INFER_WEIGHTS, .samples = batch};
    case KERNEL_TRAIN: return (Work){.flops = batch * 3 * 2 * TRAIN_WEIGHTS, .samples = batch};
    default: return (Work){workload->flops, workload->bytes, batch};
    }
}

double workload_memory(const Workload *workload)
{
    switch (workload->kernel) {
    case KERNEL_MATMUL: return 3.0 * sizeof(double) * workload->size * workload->size;
    case KERNEL_STREAM: return 2 * MEGABYTE * workload->size;
    case KERNEL_INFER: return sizeof(float) * (INFER_WEIGHTS + workload->batch * (784.0 + 128 + 64 + 10));
    case KERNEL_TRAIN: return sizeof(float) * (5 * TRAIN_WEIGHTS + workload->batch * 2 * (32.0 + 64 + 32 + 1));
    default: return 0;
    }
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

gboolean workload_check(const Workload *workload, const char *name, GError **error)
{
    int kernel = workload->kernel;
    if ((kernel != KERNEL_NONE) == (workload->text != NULL))
        return fail_input(error, "scenario '%s' needs exactly one of 'kernel', 'command', 'python' and 'worker'", name);
    if ((kernel == KERNEL_MATMUL || kernel == KERNEL_STREAM) && !workload->size)
        return fail_input(error, "scenario '%s' needs a 'size'", name);
    if ((kernel == KERNEL_INFER || kernel == KERNEL_TRAIN) && !workload->batch)
        return fail_input(error, "scenario '%s' needs a 'batch'", name);
    if (!framework_has(workload->framework, kernel))
        return fail_input(error, "scenario '%s': %s has no kernel '%s'", name, framework_names[workload->framework],
                          kernel_names[kernel]);
    int sources = (workload->harness != HARNESS_NONE) + (workload->results != NULL) + (workload->time_from != NULL);
    WorkloadKind needed = workload->harness == HARNESS_C ? WORKLOAD_WORKER : WORKLOAD_COMMAND;
    if (sources > 1 || (sources == 1 && workload->kind != (int)needed))
        return fail_input(
            error, "'%s': give at most one of --harness, --results and --time-from, and only to a command", name);
    const char *command = workload_command_line(workload);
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

/* {1..9} or {a,b}; but not the {} of find, nor a {NAME} that is filled in. */
static gboolean starts_brace_expansion(const char *text)
{
    return g_regex_match_simple("^\\{[^\\s{}]*(,|\\.\\.)[^\\s{}]*\\}", text, G_REGEX_RAW, 0);
}

/* Whether COMMAND has one of BARE outside quotes, or of EXPANDED outside single ones. */
static gboolean has_unquoted(const char *command, const char *bare, const char *expanded)
{
    char quote = 0;
    for (const char *at = command; *at; at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
        else if (quote != '\'' && strchr(quote ? expanded : bare, *at) && (*at != '{' || starts_brace_expansion(at)))
            return TRUE;
    }
    return FALSE;
}

gboolean command_has_operator(const char *command)
{
    return has_unquoted(command, "|&;<>", "");
}

gboolean command_needs_shell(const char *command)
{
    return has_unquoted(command, "$`|&;<>()*?[{~#!\n", "$`") || starts_with_shell_word(command);
}
