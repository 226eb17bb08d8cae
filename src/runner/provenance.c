#include "runner/provenance.h"

#include "base/each.h"
#include "base/error.h"
#include "base/git.h"
#include "base/text.h"
#include "runner/launch.h"
#include "runner/programs.h"
#include "runner/watched.h"

enum { VERSION_DIGITS = 12 };

/* The files that one scenario runs. */
typedef struct {
    GPtrArray *files; /* of WatchedFile */
    gboolean declared;
    char *version;
} Programs;

struct Provenance {
    Runner *runner;
    GHashTable *files; /* a WatchedFile for each path, which the lists below share */
    GPtrArray *inputs;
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
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)watched_free),
        .inputs = g_ptr_array_new(),
        .programs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)programs_free),
        .noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return provenance;
}

void provenance_free(Provenance *provenance)
{
    if (!provenance)
        return;
    g_hash_table_unref(provenance->files);
    g_ptr_array_unref(provenance->inputs);
    g_hash_table_unref(provenance->programs);
    g_hash_table_unref(provenance->noted);
    g_free(provenance);
}

/* Only the first of each kind, subject and KEY is recorded. */
static void note_once(Provenance *provenance, Note note, const char *key)
{
    if (g_hash_table_add(provenance->noted, g_strdup_printf("%d %p %s", note.kind, note.subject, key)))
        runner_report(provenance->runner, &(EventReport){EVENT_NOTE, .note = &note});
}

static gboolean declare(Provenance *provenance, Note note, GError **error)
{
    const char *earlier = notes_value(provenance->runner->known, note.kind, note.subject);
    if (!earlier || earlier == note.value) {
        note_once(provenance, note, "");
        return TRUE;
    }
    g_autofree char *change =
        note.kind == NOTE_PROGRAM
            ? g_strdup("has changed since this record began")
            : g_strdup_printf("was '%s' when this record began, and is now '%s'", earlier, note.value);
    g_set_error(error, NOISEFLOOR_ERROR, ERROR_DECLINED, "the %s%s%s %s; put it back, or start a new record",
                note_phrases[note.kind], *note.subject ? " " : "", note.subject, change);
    return FALSE;
}

/* Only a comparison of folders is held to their commits. Anything else just records them. */
static gboolean declare_commit(Provenance *provenance, const Scenario *scenario, GError **error)
{
    const Runner *runner = provenance->runner;
    g_autofree char *folder = launch_folder(runner->plan, runner->context, scenario);
    g_autofree char *commit = git_run(folder, NAMES("rev-parse", "HEAD"), NULL);
    if (!commit)
        return TRUE;
    g_autofree char *changes = git_run(folder, NAMES("status", "--porcelain", "-uno"), NULL);
    const char *subject = text_or(scenario->dir, ".");
    const Note notes[] = {note_new(NOTE_COMMIT, subject, commit),
                          note_new(NOTE_CHANGES, subject, changes && !*changes ? "clean" : "dirty")};
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++) {
        if (!scenario->dir || !plan_compares(runner->plan))
            note_once(provenance, notes[i], "");
        else if (!declare(provenance, notes[i], error))
            return FALSE;
    }
    return TRUE;
}

gboolean provenance_declare_setting(Provenance *provenance, GError **error)
{
    const Runner *runner = provenance->runner;
    if (plan_compares(runner->plan) && !declare(provenance, note_new(NOTE_HARDWARE, NULL, runner->hardware), error))
        return FALSE;
    g_autoptr(GHashTable) folders = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Scenario, scenario, runner->plan->scenarios) {
        gboolean has_folder = scenario->dir || scenario_is_users(scenario);
        if (has_folder && g_hash_table_add(folders, (char *)text_or(scenario->dir, ".")) &&
            !declare_commit(provenance, scenario, error))
            return FALSE;
    }
    return TRUE;
}

/* The entry, or NULL if LIST has the path already. */
static WatchedFile *add_file(Provenance *provenance, GPtrArray *list, const char *path)
{
    WatchedFile *file = g_hash_table_lookup(provenance->files, path);
    if (!file) {
        file = watched_new(path);
        g_hash_table_insert(provenance->files, file->path, file);
    } else if (g_ptr_array_find(list, file, NULL)) {
        return NULL;
    }
    g_ptr_array_add(list, file);
    return file;
}

static gboolean declare_input(Provenance *provenance, const Scenario *scenario, const char *input, GError **error)
{
    g_autofree char *path = launch_input(provenance->runner->plan, provenance->runner->context, scenario, input);
    WatchedFile *file = add_file(provenance, provenance->inputs, path);
    return !file || (watched_read(file, error) && declare(provenance, note_new(NOTE_INPUT, path, file->hash), error));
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
    return !versions || declare(provenance, note_new(NOTE_SOFTWARE, scenario->name, versions), error);
}

void provenance_find_programs(Provenance *provenance, Configuration configuration)
{
    if (g_hash_table_contains(provenance->programs, configuration.scenario))
        return;
    Programs *programs = g_new0(Programs, 1);
    programs->files = g_ptr_array_new();
    g_hash_table_insert(provenance->programs, (void *)configuration.scenario, programs);
    g_auto(GStrv) paths = programs_of(provenance->runner->plan, provenance->runner->context, configuration);
    for (char **path = paths; *path; path++)
        add_file(provenance, programs->files, *path);
}

/* A set-up or prepare step may write a module, and nothing has seen these files before the steps ran. */
void provenance_add_imports(Provenance *provenance, const Scenario *scenario, const Reply *look)
{
    Programs *programs = g_hash_table_lookup(provenance->programs, scenario);
    g_auto(GStrv) paths = g_strsplit(text_or(reply_text(look, "imports.own"), ""), "\x1f", -1);
    for (char **path = paths; *path && !scenario->setup && !scenario->prepare; path++)
        add_file(provenance, programs->files, *path);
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
        if (watched_touched(file) || (!file->hash && !watched_read(file, NULL))) {
            g_ptr_array_remove_index(programs->files, i);
            continue;
        }
        g_checksum_update(all, (const guchar *)file->hash, -1);
        if (!declare(provenance, note_new(NOTE_PROGRAM, file->path, file->hash), error))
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

void provenance_note(Provenance *provenance, Note note)
{
    note_once(provenance, note, "");
}

void provenance_tell(Provenance *provenance, const Scenario *scenario, const char *key, const char *sentence)
{
    note_once(provenance, note_new(NOTE_MESSAGE, scenario->name, sentence), key);
}

static int kind_of_field(const char *field)
{
    if (g_str_has_prefix(field, "left="))
        return NOTE_LEFT;
    if (g_str_has_prefix(field, "whole="))
        return NOTE_OUTPUT;
    if (g_str_has_prefix(field, "note.batch="))
        return NOTE_METHOD;
    return g_str_has_prefix(field, "note=") || g_str_has_prefix(field, "note.") ? NOTE_MESSAGE : -1;
}

void provenance_take_notes(Provenance *provenance, const Scenario *scenario, const Reply *reply)
{
    for (char **field = reply->words + 1; *field; field++) {
        int kind = kind_of_field(*field);
        if (kind < 0)
            continue;
        g_auto(GStrv) pair = g_strsplit(*field, "=", 2);
        note_once(provenance, note_new(kind, scenario->name, pair[1]), pair[0]);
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
