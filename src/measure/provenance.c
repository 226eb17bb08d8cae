#include "measure/provenance.h"

#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "measure/launch.h"
#include "measure/observe.h"

struct Provenance {
    GPtrArray *paths, *hashes;
};

void provenance_free(Provenance *provenance)
{
    if (!provenance)
        return;
    g_ptr_array_unref(provenance->paths);
    g_ptr_array_unref(provenance->hashes);
    g_free(provenance);
}

static gboolean declare(Runner *runner, const char *kind, const char *name, const char *value, GError **error)
{
    g_autofree char *raw = g_strconcat(kind, name ? " " : NULL, name, NULL);
    g_autofree char *subject = text_clean(raw);
    const char *earlier = g_hash_table_lookup(runner->known, subject);
    if (earlier && !g_str_equal(earlier, value))
        return fail_run(error, "the %s was '%s' when this comparison began, and is now '%s'; start a new one", subject,
                        earlier, value);
    runner_event(runner, EVENT_NOTE, "%s = %s", subject, value);
    return TRUE;
}

static char *git_output(const char *folder, const char *const *words)
{
    g_autofree char *output = NULL;
    int status = 0;
    gboolean ran = g_spawn_sync(folder, (char **)words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                                NULL, &output, NULL, &status, NULL);
    return ran && status == 0 ? g_strstrip(g_steal_pointer(&output)) : NULL;
}

static gboolean declare_commit(Runner *runner, const Scenario *variant, GHashTable *folders, GError **error)
{
    char *folder = launch_folder(runner->plan, runner->context, variant);
    if (!g_hash_table_add(folders, folder))
        return TRUE;
    g_autofree char *commit = git_output(folder, (const char *[]){"git", "rev-parse", "HEAD", NULL});
    if (!commit)
        return TRUE;
    g_autofree char *changes =
        git_output(folder, (const char *[]){"git", "--no-optional-locks", "status", "--porcelain", "-uno", NULL});
    g_autofree char *state = g_strdup_printf("%s (%s)", commit, changes && !*changes ? "clean" : "dirty");
    return declare(runner, "commit of", variant->dir, state, error);
}

static char *hash_of(const char *path, GError **error)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    return observe_file(path, digest, error) ? g_strdup(g_checksum_get_string(digest)) : NULL;
}

static gboolean declare_input(Runner *runner, Provenance *provenance, const char *path, GError **error)
{
    if (g_ptr_array_find_with_equal_func(provenance->paths, path, g_str_equal, NULL))
        return TRUE;
    char *hash = hash_of(path, error);
    if (!hash)
        return FALSE;
    g_ptr_array_add(provenance->paths, g_strdup(path));
    g_ptr_array_add(provenance->hashes, hash);
    return declare(runner, "SHA-256 of", path, hash, error);
}

static gboolean declare_inputs(Runner *runner, Provenance *provenance, const Scenario *variant, GError **error)
{
    for (char **input = runner->plan->compare.inputs; input && *input; input++) {
        g_autofree char *path = launch_input(runner->plan, runner->context, variant, *input);
        if (!declare_input(runner, provenance, path, error))
            return FALSE;
    }
    return TRUE;
}

Provenance *provenance_declare(Runner *runner, GError **error)
{
    g_autoptr(Provenance) provenance = g_new0(Provenance, 1);
    provenance->paths = g_ptr_array_new_with_free_func(g_free);
    provenance->hashes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!declare(runner, "hardware", NULL, runner->hardware, error))
        return NULL;
    FOR_EACH (Scenario, variant, runner->plan->scenarios)
        if ((variant->dir && !declare_commit(runner, variant, folders, error)) ||
            !declare_inputs(runner, provenance, variant, error))
            return NULL;
    return g_steal_pointer(&provenance);
}

gboolean provenance_check_inputs(void *data, GError **error)
{
    const Provenance *provenance = data;
    for (guint i = 0; i < provenance->paths->len; i++) {
        g_autofree char *hash = hash_of(provenance->paths->pdata[i], NULL);
        if (g_strcmp0(hash, provenance->hashes->pdata[i]) != 0)
            return fail_run(error, "the input %s changed", (char *)provenance->paths->pdata[i]);
    }
    return TRUE;
}

enum { OWN, NAMESAKES, OTHER, IMPORT_KINDS };

static gboolean is_shared_project_code(int first_kind, int second_kind, gboolean any_own)
{
    return first_kind != OTHER || second_kind != OTHER || !any_own;
}

gboolean provenance_check_imports(const Reply *first, const Reply *second, GError **error)
{
    static const char *const keys[] = {"imports.own", "imports.namesakes", "imports.other"};
    gboolean any_own = *text_or(reply_text(first, keys[OWN]), "") || *text_or(reply_text(second, keys[OWN]), "");
    for (int pair = 0; pair < IMPORT_KINDS * IMPORT_KINDS; pair++) {
        int first_kind = pair / IMPORT_KINDS;
        int second_kind = pair % IMPORT_KINDS;
        g_auto(GStrv) ours = g_strsplit(text_or(reply_text(first, keys[first_kind]), ""), "\x1f", -1);
        g_auto(GStrv) theirs = g_strsplit(text_or(reply_text(second, keys[second_kind]), ""), "\x1f", -1);
        for (char **path = ours; *path && is_shared_project_code(first_kind, second_kind, any_own); path++)
            if (g_strv_contains((const char *const *)theirs, *path))
                return fail_run(error,
                                "both sides import the same project code, %s, so they would not differ by it. Give "
                                "each its own interpreter, or its own path, as with --env PYTHONPATH=src",
                                *path);
    }
    return TRUE;
}
