#include "runner/preloader.h"

#include "base/paths.h"
#include "base/text.h"
#include "runner/launch.h"

static const double LEAST_PATIENCE = 5;
static const double LIFE_IN_STARTS = 3; /* so that starting it takes a quarter of the time at most */

struct Preloader {
    Runner *runner;
    GPtrArray *sides;
    char *frameworks, *origin; /* as the workers reported them */
    Worker *worker;
    double renewal; /* on connection_clock */
};

Preloader *preloader_new(Runner *runner)
{
    return g_memdup2(&(Preloader){runner, .sides = g_ptr_array_new()}, sizeof(Preloader));
}

static void end(Preloader *preloader)
{
    preloader->runner->preloader = 0;
    g_clear_pointer(&preloader->worker, worker_free);
}

void preloader_free(Preloader *preloader)
{
    end(preloader);
    g_ptr_array_unref(preloader->sides);
    g_free(preloader->frameworks);
    g_free(preloader->origin);
    g_free(preloader);
}

/* All that a framework could see when it is imported. A fork is told the rest. */
static char *circumstances(const Worker *worker)
{
    g_auto(GStrv) variables = g_strdupv(worker->environment);
    for (const char *const *name = NAMES("PWD", "NOISEFLOOR_SIZE", "NOISEFLOOR_BATCH", "NOISEFLOOR_PADDING"); *name;
         name++)
        variables = g_environ_unsetenv(variables, *name);
    g_autofree char *joined = g_strjoinv("\n", variables);
    g_autofree char *python =
        launch_interpreter(worker->runner->plan, worker->runner->context, worker->configuration.scenario, NULL);
    return g_strjoin("\n", joined, text_or(reply_text(worker->ready, "origin"), ""), python, NULL);
}

void preloader_consider(Preloader *preloader, ComparedSide *const *group, guint count)
{
    const Reply *ready = group[0]->worker->ready;
    if (!reply_text(ready, "origin") || preloader->sides->len > 0)
        return;
    g_autofree char *first = circumstances(group[0]->worker);
    for (guint i = 1; i < count; i++) {
        g_autofree char *other = circumstances(group[i]->worker);
        if (!g_str_equal(first, other))
            return;
    }
    text_take(&preloader->frameworks, g_strdup(text_or(reply_text(ready, "frameworks"), "")));
    text_take(&preloader->origin, g_strdup(reply_text(ready, "origin")));
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(preloader->sides, group[i]);
}

static gboolean start(Preloader *preloader)
{
    Runner *runner = preloader->runner;
    const ComparedSide *first = preloader->sides->pdata[0];
    g_autofree char *python = launch_interpreter(runner->plan, runner->context, first->configuration.scenario, NULL);
    g_autofree char *program = path_of_helper("python/worker.py");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, text_or(python, "python3"), "-B", program, "preload", NULL);
    g_auto(GStrv) frameworks = g_strsplit(preloader->frameworks, "\x1f", -1);
    g_strv_builder_addv(words, (const char **)frameworks);
    g_auto(GStrv) arguments = g_strv_builder_end(words);
    double began = connection_clock(runner->connection);
    preloader->worker = worker_new(runner, first->configuration);
    if (!worker_start_program(preloader->worker, arguments, LEAST_PATIENCE + 10 * first->start_seconds, NULL))
        return FALSE;
    runner->preloader = preloader->worker->pid;
    double now = connection_clock(runner->connection);
    preloader->renewal = now + LIFE_IN_STARTS * (now - began);
    return g_strcmp0(reply_text(preloader->worker->ready, "origin"), preloader->origin) == 0;
}

Worker *preloader_for(Preloader *preloader, const ComparedSide *side, gboolean may_renew)
{
    if (!g_ptr_array_find(preloader->sides, side, NULL))
        return NULL;
    if (may_renew && connection_clock(preloader->runner->connection) > preloader->renewal)
        end(preloader);
    if (!preloader->worker && !start(preloader)) {
        end(preloader);
        g_ptr_array_set_size(preloader->sides, 0);
    }
    return preloader->worker;
}
