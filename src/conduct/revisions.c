#include "conduct/revisions.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/each.h"
#include "base/error.h"
#include "base/git.h"
#include "base/paths.h"
#include "base/text.h"
#include "conduct/builds.h"
#include "conduct/repository.h"
#include "conduct/sides_check.h"
#include "plan/method.h"
#include "runner/programs.h"
#include "runner/watched.h"

/* One variant on its way to a checkout. Paths without a slash at their start begin at the repository's top. */
typedef struct {
    Plan *plan;
    Control *control;
    const char *top;
    Scenario *scenario;
    const char *name; /* of its revision, for people */
    char *commit;
    char *below;        /* the folder that it runs in */
    GPtrArray *overlay; /* what is copied from the working tree before the build */
    GString *lacking;   /* the files that the revision has from there, for the user */
} Preparation;

static void preparation_clear(Preparation *preparation)
{
    g_free(preparation->commit);
    g_free(preparation->below);
    g_clear_pointer(&preparation->overlay, g_ptr_array_unref);
    g_string_free(preparation->lacking, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Preparation, preparation_clear)

/* Adds the files and folders of the working tree that the TEXT of a command names, other than those that it writes. */
static void add_named(GPtrArray *paths, const Preparation *preparation, const char *text)
{
    g_autofree char *folder = g_build_filename(preparation->top, preparation->below, NULL);
    g_auto(GStrv) words = programs_words_read(text_or(text, ""));
    for (char **word = words; *word; word++) {
        g_autofree char *whole = g_canonicalize_filename(*word, folder);
        const char *path = **word && **word != '/' ? path_below(whole, preparation->top) : NULL;
        if (path && *path && g_file_test(whole, G_FILE_TEST_EXISTS) &&
            !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
            g_ptr_array_add(paths, g_strdup(path));
    }
}

/* The working tree has its changes. A commit has the sources that its build names and it lacks, such as a new
 * benchmark. */
static gboolean find_overlay(Preparation *preparation, GError **error)
{
    if (scenario_is_working_tree(preparation->scenario)) {
        preparation->overlay = repository_changes(preparation->top, error);
        return preparation->overlay != NULL;
    }
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func(g_free);
    add_named(named, preparation, preparation->scenario->build);
    preparation->overlay = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (char, path, named) {
        g_autofree char *whole = g_build_filename(preparation->top, path, NULL);
        gboolean is_source = g_file_test(whole, G_FILE_TEST_IS_REGULAR) && !programs_is_binary(whole) &&
                             !repository_ignores(preparation->top, path);
        if (is_source && !repository_commit_has(preparation->top, preparation->commit, path) && strpbrk(path, "./")) {
            g_ptr_array_add(preparation->overlay, g_strdup(path));
            text_list_add(preparation->lacking, ", ", "%s", path);
        }
    }
    return TRUE;
}

/* Variables and the folder matter only to a build. */
static char *key_of(const Preparation *preparation)
{
    const Scenario *scenario = preparation->scenario;
    const Context *context = preparation->plan->contexts->pdata[0];
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%s\n%s\n", preparation->top, preparation->commit);
    if (scenario->build)
        g_string_append_printf(key, "%s\n%s\n%s\n%d\n", scenario->build, preparation->below,
                               text_or(scenario->shell_program, ""), scenario->threads);
    char **const variables[] = {context->env, scenario->env};
    for (size_t i = 0; i < G_N_ELEMENTS(variables) && scenario->build; i++)
        for (char **variable = variables[i]; variable && *variable; variable++)
            g_string_append_printf(key, "%s\n", *variable);
    FOR_EACH (char, path, preparation->overlay) {
        g_autofree char *whole = g_build_filename(preparation->top, path, NULL);
        g_autofree char *link = g_file_read_link(whole, NULL);
        g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
        gboolean is_there =
            link || (g_file_test(whole, G_FILE_TEST_IS_REGULAR) && file_add_to_digest(whole, digest, NULL));
        g_string_append_printf(key, "%s %d %d %s\n", path, is_there, g_file_test(whole, G_FILE_TEST_IS_EXECUTABLE),
                               link ? link : g_checksum_get_string(digest));
    }
    return g_string_free(key, FALSE);
}

/* A runner builds it, as it would any scenario, so that it can be stopped and leaves no process behind. */
static gboolean run_build(const Preparation *preparation, const char *folder, GError **error)
{
    const Scenario *scenario = preparation->scenario;
    g_autoptr(Plan) plan = plan_copy(preparation->plan);
    GPtrArray *only = item_list_new(&scenario_kind);
    g_ptr_array_add(only, item_copy(&scenario_kind, scenario));
    Scenario *builder = only->pdata[0];
    text_take(&builder->name, g_strdup(preparation->name));
    text_take(&builder->dir, g_strdup(folder));
    plan_replace_items(plan, &scenario_kind, only);
    return conduct_build(plan, preparation->control, error);
}

/* A checkout gives all files one age, so make would keep whatever was compiled and committed by mistake. */
static void set_ages(const Preparation *preparation, const Build *build)
{
    static const struct timespec LONG_AGO[] = {{.tv_sec = 1000000000}, {.tv_sec = 1000000000}};
    FOR_EACH (char, path, preparation->overlay) {
        g_autofree char *whole = g_build_filename(build->tree, path, NULL);
        utimensat(AT_FDCWD, whole, NULL, AT_SYMLINK_NOFOLLOW);
    }
    g_autoptr(GPtrArray) compiled = programs_compiled_in(build->tree);
    FOR_EACH (char, path, compiled)
        utimensat(AT_FDCWD, path, LONG_AGO, AT_SYMLINK_NOFOLLOW);
}

static gboolean make(const Preparation *preparation, Build *build, GError **error)
{
    g_autofree char *absent = NULL;
    g_autofree char *folder = g_build_filename(build->tree, preparation->below, NULL);
    control_tell(preparation->control, "%s %s.", preparation->scenario->build ? "Building" : "Checking out",
                 preparation->name);
    if (!repository_check_out(preparation->top, preparation->commit, build->tree, &absent, error))
        return FALSE;
    FOR_EACH (char, path, preparation->overlay)
        if (!builds_copy(preparation->top, build->tree, path, error))
            return FALSE;
    g_mkdir_with_parents(folder, 0777);
    if (preparation->scenario->build)
        set_ages(preparation, build);
    if (absent)
        plan_note(preparation->plan,
                  "The submodule %s is empty, as it is here; `git submodule update --init` fills it.", absent);
    g_autoptr(GError) failure = NULL;
    if (preparation->scenario->build && !run_build(preparation, folder, &failure))
        return fail_run(error, "%s%s%s%s", failure->message, absent ? ". The submodule " : "", text_or(absent, ""),
                        absent ? " is empty; run: git submodule update --init" : "");
    return TRUE;
}

/* What the last run copied in is taken out first, as the working tree may have changed since. */
static gboolean return_borrowed(const Build *build, const char *list, GError **error)
{
    g_autofree char *text = NULL;
    g_auto(GStrv) paths = g_strsplit(g_file_get_contents(list, &text, NULL, NULL) ? text : "", "\n", -1);
    for (char **path = paths; *path; path++)
        if (**path && !builds_copy("/dev/null", build->tree, *path, error))
            return FALSE;
    return remove(list) == 0 || !text || fail_at(error, list, 0, "%s", g_strerror(errno));
}

static GPtrArray *named_by_runs(const Preparation *preparation)
{
    const Scenario *scenario = preparation->scenario;
    GPtrArray *named = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *file = scenario->workload.kind == WORKLOAD_PYTHON ? g_shell_quote(scenario->workload.text) : NULL;
    const char *const texts[] = {file ? file : scenario->workload.text, scenario->setup, scenario->prepare};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        add_named(named, preparation, texts[i]);
    return named;
}

/* Inputs and benchmarks that the revision lacks are copied, so that a run cannot write to the user's own.
 * A program is not, as then both sides would run the same one. */
static gboolean borrow(Preparation *preparation, const Build *build, const char *list, GError **error)
{
    Scenario *scenario = preparation->scenario;
    g_autoptr(GPtrArray) named = named_by_runs(preparation);
    g_autofree char *before = NULL;
    g_autoptr(GString) borrowed = g_string_new(g_file_get_contents(list, &before, NULL, NULL) ? before : "");
    FOR_EACH (char, path, named) {
        g_autofree char *source = g_build_filename(preparation->top, path, NULL);
        g_autofree char *target = g_build_filename(build->tree, path, NULL);
        g_autofree char *line = g_strconcat("\n", path, "\n", NULL);
        gboolean is_borrowed = strstr(borrowed->str, line) != NULL;
        if (!is_borrowed && g_file_test(target, G_FILE_TEST_EXISTS))
            continue;
        if (programs_is_binary(source) && (scenario->setup || scenario->prepare))
            continue;
        if (programs_is_binary(source))
            return fail_input(error, "%s has no %s%s; give a --build that makes it", preparation->name, path,
                              scenario->build ? " after its build" : ", as git does not track it");
        g_string_append(borrowed, is_borrowed ? "" : line);
        if (!is_borrowed &&
            !(g_file_set_contents_full(list, borrowed->str, -1, G_FILE_SET_CONTENTS_NONE, 0666, error) &&
              builds_copy(preparation->top, build->tree, path, error)))
            return FALSE;
        schema_set(scenario_kind.fields, scenario, "borrowed", target, NULL);
        if (!scenario_is_working_tree(scenario))
            text_list_add(preparation->lacking, ", ", "%s", path);
    }
    return TRUE;
}

/* A program that no step is going to make. */
static gboolean check_program(const Preparation *preparation, const Build *build, GError **error)
{
    const Scenario *scenario = preparation->scenario;
    const char *text = scenario->workload.text;
    g_autofree char *program = g_strndup(text, strcspn(text, " \t:"));
    g_autofree char *path = g_build_filename(build->tree, preparation->below, program, NULL);
    if (scenario->setup || scenario->prepare || g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    if (scenario->workload.kind == WORKLOAD_PYTHON && !scenario->origin && !strchr("/~", *text) && !strchr(text, ' '))
        return fail_input(error, "there is no Python file %s, here or in %s", text, preparation->name);
    if (!g_regex_match_simple("^\\./[\\w./-]+$", program, 0, 0))
        return TRUE;
    return fail_input(error, "%s has no %s%s", preparation->name, program,
                      scenario->build ? " after its build" : "; give a --build that makes it");
}

static void move_into(const Preparation *preparation, const Build *build)
{
    Scenario *scenario = preparation->scenario;
    g_autofree char *origin = path_real(text_or(scenario->origin, preparation->plan->folder));
    const char *origin_below = path_below(origin, preparation->top);
    g_autofree char *interpreter = scenario->interpreter && strchr(scenario->interpreter, '/')
                                       ? path_resolve(scenario->interpreter, origin)
                                       : NULL;
    if (origin_below)
        text_take(&scenario->origin, g_build_filename(build->tree, origin_below, NULL));
    g_autofree char *built = interpreter ? path_resolve(scenario->interpreter, scenario->origin) : NULL;
    if (built && !g_file_test(built, G_FILE_TEST_EXISTS)) /* as a virtual environment is not tracked */
        text_take(&scenario->interpreter, g_steal_pointer(&interpreter));
    text_take(&scenario->dir, g_build_filename(build->tree, preparation->below, NULL));
    text_take(&scenario->checkout, g_strdup(build->tree));
    text_take(&scenario->build, NULL);
}

static gboolean locate(Preparation *preparation, GError **error)
{
    const Scenario *scenario = preparation->scenario;
    if (!scenario_is_users(scenario))
        return fail_input(error, "'%s' is part of noisefloor, so no revision changes it", scenario->name);
    g_autofree char *planned = plan_folder_of(preparation->plan, scenario);
    g_autofree char *folder = path_real(planned);
    preparation->below = g_strdup(path_below(folder, preparation->top));
    if (!preparation->below)
        return fail_input(error, "'%s' runs in %s, which is outside the repository %s", scenario->name, folder,
                          preparation->top);
    preparation->commit =
        repository_resolve(preparation->top, scenario_is_working_tree(scenario) ? "HEAD" : scenario->revision, error);
    return preparation->commit != NULL;
}

/* BUILDS holds those of the variants so far, by their keys. */
static gboolean prepare(Preparation *preparation, GHashTable *builds, GPtrArray *held, GError **error)
{
    if (!locate(preparation, error) || !find_overlay(preparation, error))
        return FALSE;
    g_autofree char *key = key_of(preparation);
    Build *build = g_hash_table_lookup(builds, key);
    gboolean is_new = !build;
    if (is_new && !(build = build_hold(key, error)))
        return FALSE;
    g_autofree char *list = g_build_filename(build->folder, "borrowed", NULL);
    if (is_new) {
        g_ptr_array_add(held, build);
        g_hash_table_insert(builds, g_steal_pointer(&key), build);
    }
    if (!build->is_done &&
        !(make(preparation, build, error) && build_finish(build, method()->most_build_megabytes * 1e6, error)))
        return FALSE;
    if ((is_new && !return_borrowed(build, list, error)) || !borrow(preparation, build, list, error) ||
        !check_program(preparation, build, error))
        return FALSE;
    if (preparation->lacking->len > 0 && is_new)
        plan_note(preparation->plan, "%s has no %s, so it gets the working tree's.", preparation->name,
                  preparation->lacking->str);
    move_into(preparation, build);
    return TRUE;
}

/* In a git hook, these would turn any git command of a build or a run on the user's own repository. */
static void forget_git_variables(void)
{
    for (const char *const *name = git_variables; *name; name++)
        if (g_getenv(*name))
            g_unsetenv(*name);
}

static gboolean awaits_checkout(const Scenario *scenario)
{
    return scenario->revision && !scenario->checkout;
}

GPtrArray *revisions_prepare(Plan *plan, Control *control, GError **error)
{
    g_autoptr(GPtrArray) held = g_ptr_array_new_with_free_func((GDestroyNotify)build_release);
    if (!plan_compares(plan) || plan->scenarios->len == 0 || !awaits_checkout(plan->scenarios->pdata[0]))
        return g_steal_pointer(&held);
    if (plan->contexts->len == 0 || ((const Context *)plan->contexts->pdata[0])->launcher) {
        fail_input(error, "revisions are checked out on this machine, so they cannot run through a launcher");
        return NULL;
    }
    forget_git_variables();
    g_autofree char *top = repository_find(plan->folder, error);
    g_autoptr(GHashTable) builds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!top)
        return NULL;
    gboolean has_build = ((const Scenario *)plan->scenarios->pdata[0])->build != NULL;
    FOR_EACH (Scenario, scenario, plan->scenarios) {
        g_auto(Preparation) preparation = {plan, control, top, scenario, .lacking = g_string_new(NULL)};
        if (!awaits_checkout(scenario))
            continue;
        preparation.name = scenario_is_working_tree(scenario) ? "the working tree" : scenario->revision;
        if (!prepare(&preparation, builds, held, error))
            return NULL;
    }
    return sides_check(plan, top, has_build, error) ? g_steal_pointer(&held) : NULL;
}
