#include "measure/provenance.h"

#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "measure/hangup.h"
#include "measure/launch.h"
#include "measure/programs.h"
#include "measure/watched.h"
#include "measure/worker.h"

enum { VERSION_DIGITS = 12 };

/* The files that one scenario runs. */
typedef struct {
    GPtrArray *files; /* of WatchedFile */
    gboolean declared;
    char *version;
} Programs;

struct Provenance {
    Runner *runner;
    GPtrArray *inputs;    /* of WatchedFile */
    GHashTable *programs; /* by scenario */
    GHashTable *noted;    /* the subjects of this pass's notes */
};

static void programs_free(Programs *programs)
{
    g_ptr_array_unref(programs->files);
    g_free(programs->version);
    g_free(programs);
}

Provenance *provenance_new(Runner *runner)
{
    Provenance *provenance = g_new(Provenance, 1);
    *provenance = (Provenance){
        .runner = runner,
        .inputs = g_ptr_array_new_with_free_func((GDestroyNotify)watched_free),
        .programs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)programs_free),
        .noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return provenance;
}

void provenance_free(Provenance *provenance)
{
    if (!provenance)
        return;
    g_ptr_array_unref(provenance->inputs);
    g_hash_table_unref(provenance->programs);
    g_hash_table_unref(provenance->noted);
    g_free(provenance);
}

/* Only the first of each subject and KEY is recorded. */
static void note_once(Provenance *provenance, const char *subject, const char *key, const char *value)
{
    if (g_hash_table_add(provenance->noted, g_strjoin("\n", subject, key, NULL)))
        runner_event(provenance->runner, EVENT_NOTE, "%s = %s", subject, value);
}

static gboolean declare(Provenance *provenance, NoteKind kind, const char *name, const char *value, GError **error)
{
    Runner *runner = provenance->runner;
    g_autofree char *subject = note_subject(kind, name);
    const char *earlier = g_hash_table_lookup(runner->known, subject);
    if (!earlier || g_str_equal(earlier, value)) {
        note_once(provenance, subject, NULL, value);
        return TRUE;
    }
    g_autofree char *change =
        kind == NOTE_PROGRAM
            ? g_strdup_printf("the %s has changed since this record began", subject)
            : g_strdup_printf("the %s was '%s' when this record began, and is now '%s'", subject, earlier, value);
    g_autofree char *reason = g_strconcat(change, "; put it back, or start a new record", NULL);
    g_string_append_printf(link_line(runner->link, "declined"), "%s\n", reason);
    g_set_error_literal(error, NOISEFLOOR_ERROR, ERROR_DECLINED, reason);
    return FALSE;
}

static char *git_output(const char *folder, const char *const *words)
{
    g_autofree char *output = NULL;
    int status = 0;
    gboolean ran = g_spawn_sync(folder, (char **)words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                                hangup_child_setup(), NULL, &output, NULL, &status, NULL);
    return ran && status == 0 ? g_strstrip(g_steal_pointer(&output)) : NULL;
}

static gboolean declare_commit(Provenance *provenance, const Scenario *variant, GHashTable *folders, GError **error)
{
    const Runner *runner = provenance->runner;
    char *folder = launch_folder(runner->plan, runner->context, variant);
    if (!g_hash_table_add(folders, folder))
        return TRUE;
    g_autofree char *commit = git_output(folder, (const char *[]){"git", "rev-parse", "HEAD", NULL});
    if (!commit)
        return TRUE;
    g_autofree char *changes =
        git_output(folder, (const char *[]){"git", "--no-optional-locks", "status", "--porcelain", "-uno", NULL});
    g_autofree char *state = g_strdup_printf("%s (%s)", commit, changes && !*changes ? "clean" : "dirty");
    return declare(provenance, NOTE_COMMIT, variant->dir, state, error);
}

gboolean provenance_declare_setting(Provenance *provenance, GError **error)
{
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!declare(provenance, NOTE_HARDWARE, NULL, provenance->runner->hardware, error))
        return FALSE;
    FOR_EACH (Scenario, variant, provenance->runner->plan->scenarios)
        if (variant->dir && !declare_commit(provenance, variant, folders, error))
            return FALSE;
    return TRUE;
}

/* The new entry, or NULL if FILES has the path already. */
static WatchedFile *add_file(GPtrArray *files, const char *path)
{
    FOR_EACH (WatchedFile, file, files)
        if (g_str_equal(file->path, path))
            return NULL;
    WatchedFile *file = watched_new(path);
    g_ptr_array_add(files, file);
    return file;
}

static gboolean declare_input(Provenance *provenance, const Scenario *scenario, const char *input, GError **error)
{
    g_autofree char *path = launch_input(provenance->runner->plan, provenance->runner->context, scenario, input);
    WatchedFile *file = add_file(provenance->inputs, path);
    return !file || (watched_read(file, error) && declare(provenance, NOTE_INPUT, path, file->hash, error));
}

gboolean provenance_declare_inputs(Provenance *provenance, const Scenario *scenario, GError **error)
{
    for (char **input = provenance->runner->plan->compare.inputs; input && *input; input++)
        if (!declare_input(provenance, scenario, *input, error))
            return FALSE;
    return !scenario->input || declare_input(provenance, scenario, scenario->input, error);
}

gboolean provenance_declare_software(Provenance *provenance, const Scenario *scenario, const Reply *ready,
                                     GError **error)
{
    const char *versions = reply_text(ready, "versions");
    g_autofree char *value = versions ? note_value(versions) : NULL;
    return !value || declare(provenance, NOTE_SOFTWARE, scenario->name, value, error);
}

void provenance_find_programs(Provenance *provenance, Configuration configuration)
{
    if (g_hash_table_contains(provenance->programs, configuration.scenario))
        return;
    Programs *programs = g_new0(Programs, 1);
    programs->files = g_ptr_array_new_with_free_func((GDestroyNotify)watched_free);
    g_hash_table_insert(provenance->programs, (void *)configuration.scenario, programs);
    g_auto(GStrv) paths = programs_of(provenance->runner->plan, provenance->runner->context, configuration);
    for (char **path = paths; *path; path++)
        add_file(programs->files, *path);
}

/* A set-up or prepare step may write a module, and nothing has seen these files before the steps ran. */
void provenance_add_imports(Provenance *provenance, const Scenario *scenario, const Reply *look)
{
    Programs *programs = g_hash_table_lookup(provenance->programs, scenario);
    g_auto(GStrv) paths = g_strsplit(text_or(reply_text(look, "imports.own"), ""), "\x1f", -1);
    for (char **path = paths; *path && !scenario->setup && !scenario->prepare; path++)
        add_file(programs->files, *path);
}

gboolean provenance_declare_programs(Provenance *provenance, const Scenario *scenario, GError **error)
{
    Programs *programs = g_hash_table_lookup(provenance->programs, scenario);
    if (programs->declared)
        return TRUE;
    programs->declared = TRUE;
    g_autoptr(GChecksum) all = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = programs->files->len; i-- > 0;) {
        WatchedFile *file = programs->files->pdata[i];
        if (watched_touched(file) || !watched_read(file, NULL)) {
            g_ptr_array_remove_index(programs->files, i);
            continue;
        }
        g_checksum_update(all, (const guchar *)file->hash, -1);
        if (!declare(provenance, NOTE_PROGRAM, file->path, file->hash, error))
            return FALSE;
    }
    if (programs->files->len > 0)
        programs->version = g_strdup_printf("program %.*s", VERSION_DIGITS, g_checksum_get_string(all));
    return TRUE;
}

const char *provenance_version(const Provenance *provenance, const Scenario *scenario)
{
    const Programs *programs = g_hash_table_lookup(provenance->programs, scenario);
    return programs ? programs->version : NULL;
}

gboolean provenance_check(Provenance *provenance, const Scenario *scenario, GError **error)
{
    FOR_EACH (WatchedFile, file, provenance->inputs)
        if (!watched_unchanged(file))
            return fail_run(error, "the input %s changed", file->path);
    const Programs *programs = g_hash_table_lookup(provenance->programs, scenario);
    FOR_EACH (WatchedFile, file, programs->files)
        if (!watched_unchanged(file))
            return fail_run(error, "the program %s changed", file->path);
    return TRUE;
}

static void note_scenario(Provenance *provenance, NoteKind kind, const Scenario *scenario, const char *key,
                          const char *text)
{
    g_autofree char *subject = note_subject(kind, scenario->name);
    g_autofree char *value = note_value(text);
    note_once(provenance, subject, key, value);
}

void provenance_tell(Provenance *provenance, const Scenario *scenario, const char *key, const char *sentence)
{
    note_scenario(provenance, NOTE_WORKER, scenario, key, sentence);
}

static int kind_of_field(const char *field)
{
    if (g_str_has_prefix(field, "left="))
        return NOTE_LEFT;
    if (g_str_has_prefix(field, "whole="))
        return NOTE_OUTPUT;
    return g_str_has_prefix(field, "note=") || g_str_has_prefix(field, "note.") ? NOTE_WORKER : -1;
}

void provenance_take_notes(Provenance *provenance, const Scenario *scenario, const Reply *reply)
{
    for (char **field = reply->words + 1; *field; field++) {
        int kind = kind_of_field(*field);
        if (kind < 0)
            continue;
        g_auto(GStrv) pair = g_strsplit(*field, "=", 2);
        note_scenario(provenance, kind, scenario, pair[0], pair[1]);
    }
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
