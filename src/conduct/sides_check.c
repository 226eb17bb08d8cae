#include "conduct/sides_check.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/git.h"
#include "base/text.h"
#include "base/units.h"
#include "runner/programs.h"

static gboolean check_revisions_differ(const Plan *plan, GError **error)
{
    const Group *group = plan->groups->pdata[0];
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Scenario, variant, group->variants) {
        g_autoptr(Node) fields = schema_write(scenario_kind.fields, variant);
        node_remove(fields, NAMES("name", "label", "revision"));
        g_autofree char *text = node_emit(fields);
        const Scenario *twin = g_hash_table_lookup(seen, text);
        if (twin)
            return fail_input(error, "%s and %s are the same commit%s, so both sides would run the very same files",
                              twin->revision,
                              scenario_is_working_tree(variant) ? "the working tree" : variant->revision,
                              scenario_is_working_tree(variant) ? ", with no changes" : "");
        g_hash_table_insert(seen, g_steal_pointer(&text), variant);
    }
    return TRUE;
}

static gboolean check_programs_differ(const Scenario *a, const Scenario *b, GError **error)
{
    const char *text = a->workload.text;
    g_autofree char *program = g_strndup(text, strcspn(text, " \t:"));
    g_autofree char *ours = g_build_filename(a->dir, program, NULL);
    g_autofree char *theirs = g_build_filename(b->dir, program, NULL);
    gboolean runs_more = strchr(text, ' ') && programs_is_script(text);
    if (a->setup || a->prepare || runs_more || !strchr(program, '/') || !programs_is_binary(ours) ||
        !programs_are_same(ours, theirs))
        return TRUE;
    return fail_input(error, "%s is committed, and is the very same on both sides; give a --build that makes it",
                      program);
}

static void remark_on_changed_benchmarks(Plan *plan, const Scenario *a, const Scenario *b)
{
    g_auto(GStrv) lines = git_lines(a->checkout, NAMES("ls-files", "--", ":(icase)*bench*"), NULL);
    for (char **line = lines; line && *line; line++) {
        g_autofree char *path = git_path(*line);
        g_autofree char *ours = g_build_filename(a->checkout, path, NULL);
        g_autofree char *theirs = g_build_filename(b->checkout, path, NULL);
        if (!g_file_test(theirs, G_FILE_TEST_IS_REGULAR) || programs_is_binary(ours) || programs_are_same(ours, theirs))
            continue;
        g_autofree char *sentence = g_strdup_printf("%s has changed too, so the two may not do the same work.", path);
        plan_set(plan, "remarks", sentence, NULL);
        return;
    }
}

/* A branch that has fallen behind would be blamed for lacking what came later. */
static void remark_on_later_commits(Plan *plan, const char *top, const Scenario *base)
{
    g_autofree char *commit = git_run(base->checkout, NAMES("rev-parse", "HEAD"), NULL);
    g_autofree char *range = g_strconcat("HEAD..", commit, NULL);
    g_autofree char *count = git_run(top, NAMES("rev-list", "--count", range), NULL);
    double later = 0;
    if (!count || !parse_number(count, &later) || later == 0)
        return;
    g_autofree char *fork = g_strconcat(base->revision, "...", NULL);
    g_autofree char *word = text_shell_word(fork);
    g_autofree char *sentence =
        g_strdup_printf("%s has %s that this branch lacks. For your changes alone, give --rev %s", base->revision,
                        format_counted(later, "commit").s, word);
    plan_set(plan, "remarks", sentence, NULL);
}

gboolean sides_check(Plan *plan, const char *top, gboolean has_build, GError **error)
{
    const GPtrArray *variants = ((const Group *)plan->groups->pdata[0])->variants;
    const Scenario *a = variants->pdata[0];
    const Scenario *b = variants->pdata[1];
    if (!check_revisions_differ(plan, error))
        return FALSE;
    if (variants->len > 2 || !a->checkout || !b->checkout || g_str_equal(a->checkout, b->checkout))
        return TRUE;
    remark_on_changed_benchmarks(plan, a, b);
    if (scenario_is_working_tree(b))
        remark_on_later_commits(plan, top, a);
    return has_build || check_programs_differ(a, b, error);
}
