#include "conduct/srun.h"

#include "base/units.h"

#define PREFIXES(...) ((const char *const[]){__VA_ARGS__, NULL})

static gboolean has_option(char **options, const char *const *prefixes)
{
    for (; *options; options++)
        for (const char *const *prefix = prefixes; *prefix; prefix++)
            if (g_str_has_prefix(*options, *prefix))
                return TRUE;
    return FALSE;
}

/* How many CPUs the step needs for the context to find its own among them; 0 if it asks for none. */
static int cpus_asked(const Context *context)
{
    int count = context->cpu_count;
    for (guint i = 0; context->cpus && i < context->cpus->len; i++)
        count = MAX(count, g_array_index(context->cpus, int, i) + 1);
    return count;
}

/* --exclusive reserves a node, but it also implies --exact, under which a step gets one CPU for each task that was
 * counted. So the tasks go uncounted, which means one for the node. Where the user's options count them, the runner
 * is a second step inside the first, which may have all the job's CPUs. */
void srun_add_options(GStrvBuilder *arguments, char **options, const Context *context)
{
    gboolean shares = has_option(options, PREFIXES("--exclusive=", "--overs", "--overl", "-s"));
    gboolean reserves = g_strv_contains((const char *const *)options, "--exclusive");
    gboolean chooses_cpus = has_option(options, PREFIXES("-c", "--cpus-per-", "--exact"));
    gboolean in_job = g_getenv("SLURM_JOB_ID") || has_option(options, PREFIXES("--jobid"));
    gboolean counts_tasks =
        in_job || g_getenv("SLURM_NTASKS") ||
        has_option(options, PREFIXES("-n", "--ntasks", "-N", "--nodes", "-O", "--overc", "--gpus-per-task"));
    gboolean whole_node = !shares && !chooses_cpus;

    g_strv_builder_add_many(arguments, whole_node && !counts_tasks ? "--nodes=1" : "--ntasks=1", "--unbuffered", NULL);
    if (!shares && !reserves)
        g_strv_builder_add(arguments, "--exclusive");
    if (shares && !chooses_cpus && cpus_asked(context) > 0)
        g_strv_builder_add(arguments, format_short("--cpus-per-task=%d", cpus_asked(context)).s);
    g_strv_builder_addv(arguments, (const char **)options);
    if (whole_node && counts_tasks)
        g_strv_builder_add_many(arguments, "srun", "--nodes=1", "--ntasks=1", "--unbuffered", "--overlap",
                                "--cpu-bind=none", NULL);
}
