#include "runner/steps.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "runner/launch.h"
#include "runner/programs.h"
#include "runner/watched.h"
#include "runner/worker.h"
#include "runner/worker_step.h"

/* The step as it would run: the same text does other work under other variables. */
static char *step_identity(const Scenario *scenario, const char *step)
{
    g_autofree char *filled = launch_fill(step, (Configuration){scenario, scenario->threads});
    g_autofree char *variables = scenario->env ? g_strjoinv("\n", scenario->env) : NULL;
    return g_strjoin("\n", filled, variables, NULL);
}

static char *real_folder(const Plan *plan, const Context *context, const Scenario *scenario)
{
    g_autofree char *folder = launch_folder(plan, context, scenario);
    return path_real(folder);
}

/* What it runs: the first word of a command if that is a path, and otherwise all of it. */
static char *program_text(const Scenario *scenario)
{
    const char *text = text_or(scenario->workload.text, scenario->name);
    g_autofree char *first = g_strndup(text, strcspn(text, " \t"));
    gboolean is_local_path = strchr(first, '/') && *first != '/';
    return is_local_path ? g_steal_pointer(&first) : g_strdup(text);
}

/* A compared command's set-up runs once, as a build does. Any other runs before each block. */
static const char *lasting_step(const Scenario *scenario, const char *name)
{
    if (g_str_equal(name, "build"))
        return scenario->build;
    return scenario_is_command(scenario) ? scenario->setup : NULL;
}

static gboolean refuse_shared(const Scenario *first, const Scenario *second, const char *name, gboolean same_text,
                              GError **error)
{
    if (same_text)
        return fail_input(error,
                          "'%s' and '%s' would run their --%s in one folder under different variables, so the last "
                          "could overwrite the other's work. Give each a folder of its own with --dir; or if the step "
                          "does not use the variables, set them in the commands, as in 'NAME=1 ./program'",
                          first->name, second->name, name);
    if (g_regex_match_simple("\\bgit (checkout|switch)\\b", text_or(lasting_step(first, name), ""), 0, 0))
        return fail_input(error,
                          "variants take turns, so they cannot share a checkout; in place of that --%s, give --rev "
                          "once for each revision",
                          name);
    return fail_input(
        error,
        "'%s' and '%s' have different --%s steps in one folder, so the last could overwrite the other's "
        "work. Give each a folder of its own with --dir, or make two differently named programs in one step%s",
        first->name, second->name, name,
        g_str_equal(name, "setup") ? "; or make it --prepare, which runs before each run" : "");
}

/* The variants of a GROUP clash in one folder. With NULL, any scenarios do, if they also run the same file there. */
static gboolean check_step(const Plan *plan, const Context *context, const Group *group, const char *name,
                           GError **error)
{
    g_autoptr(GHashTable) first_in_place = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Scenario, scenario, group ? group->variants : plan->scenarios) {
        const char *step = lasting_step(scenario, name);
        if (!step)
            continue;
        g_autofree char *folder = real_folder(plan, context, scenario);
        g_autofree char *program = group ? NULL : program_text(scenario);
        g_autofree char *place = g_strjoin("\n", folder, program, NULL);
        const Scenario *first = g_hash_table_lookup(first_in_place, place);
        if (!first) {
            g_hash_table_insert(first_in_place, g_steal_pointer(&place), scenario);
            continue;
        }
        g_autofree char *ours = step_identity(scenario, step);
        g_autofree char *theirs = step_identity(first, lasting_step(first, name));
        if (!g_str_equal(ours, theirs))
            return refuse_shared(first, scenario, name, g_str_equal(step, lasting_step(first, name)), error);
    }
    return TRUE;
}

gboolean steps_check(const Plan *plan, const Context *context, GError **error)
{
    FOR_EACH (Group, group, plan->groups)
        if (!check_step(plan, context, group, "build", error) || !check_step(plan, context, group, "setup", error))
            return FALSE;
    return check_step(plan, context, NULL, "build", error);
}

/* Scenarios with the same key share one run of their build. */
static char *build_key(const Runner *runner, const Scenario *scenario)
{
    g_autofree char *folder = real_folder(runner->plan, runner->context, scenario);
    g_autofree char *identity = step_identity(scenario, scenario->build);
    return g_strjoin("\n", folder, identity, NULL);
}

static GStrv built_programs(const Runner *runner, const Scenario *scenario)
{
    if (!scenario->build)
        return g_new0(char *, 1);
    return programs_of(runner->plan, runner->context, (Configuration){scenario, scenario->threads});
}

/* The WatchedFile of each program that is there before the builds, by its path. */
static GHashTable *look_before_builds(const Runner *runner)
{
    GHashTable *before = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)watched_free);
    FOR_EACH (Scenario, scenario, runner->plan->scenarios) {
        g_auto(GStrv) paths = built_programs(runner, scenario);
        for (char **path = paths; *path; path++)
            g_hash_table_insert(before, g_strdup(*path), watched_new(*path));
    }
    return before;
}

/* A file that was not looked at before may be an old one that only a newly built script names. */
static gboolean was_built(const char *path, GHashTable *before, double started)
{
    const WatchedFile *earlier = g_hash_table_lookup(before, path);
    return earlier ? watched_touched(earlier) : file_change_time(path) > started - FILE_TICK_SECONDS;
}

/* Builds in separate folders may still install into one place. */
static gboolean check_built_apart(const Runner *runner, GHashTable *before, double started, GError **error)
{
    g_autoptr(GHashTable) users = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Scenario, scenario, runner->plan->scenarios) {
        g_auto(GStrv) paths = built_programs(runner, scenario);
        for (char **path = paths; *path; path++) {
            char real[PATH_MAX];
            if (!was_built(*path, before, started) || !realpath(*path, real))
                continue;
            const Scenario *other = g_hash_table_lookup(users, real);
            g_hash_table_insert(users, g_strdup(real), scenario);
            g_autofree char *ours = build_key(runner, scenario);
            g_autofree char *theirs = other ? build_key(runner, other) : NULL;
            if (theirs && !g_str_equal(ours, theirs))
                return fail_run(error,
                                "'%s' and '%s' have builds of their own, but both run %s, which only one of them can "
                                "have made; build each into a place of its own",
                                other->name, scenario->name, real);
        }
    }
    return TRUE;
}

gboolean steps_build(Runner *runner, GError **error)
{
    if (runner->plan->built && runner->pass <= 1)
        return TRUE;
    double started = clock_wall();
    g_autoptr(GHashTable) before = look_before_builds(runner);
    g_autoptr(GHashTable) built = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Scenario, scenario, runner->plan->scenarios) {
        if (!scenario->build || !g_hash_table_add(built, build_key(runner, scenario)))
            continue;
        g_autoptr(Worker) worker = worker_new(runner, (Configuration){scenario, scenario->threads});
        runner_event(runner, EVENT_WAITING, "building %s", scenario->name);
        if (!worker_step(worker, "build", scenario->build, INFINITY, error)) {
            g_prefix_error(error, "'%s': ", scenario->name);
            return FALSE;
        }
        runner_event(runner, EVENT_CONTINUED, "%s", "");
    }
    return check_built_apart(runner, before, started, error);
}
