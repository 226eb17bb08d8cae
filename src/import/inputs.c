#include "import/inputs.h"

#include "base/text.h"
#include "model/merge.h"
#include "record/gaps.h"
#include "record/manifest.h"
#include "record/store.h"

/* A record's own files stand for the record: alone, attempts.csv cannot tell which blocks count. */
static char *record_folder(const char *path, const ImportOptions *options)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_strdup(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *folder = g_path_get_dirname(path);
    gboolean own = g_str_equal(name, MANIFEST_NAME) || g_str_equal(name, record_file_names[FILE_ATTEMPTS]);
    return own && !options->value && store_is_record(folder) ? g_steal_pointer(&folder) : NULL;
}

static void open_record(Inputs *inputs, const char *folder, GError **error)
{
    /* Asked first, as a writer that ends meanwhile leaves rows that have not been read. */
    gboolean live = store_writer(folder) != 0;
    inputs->record = record_open(folder, error);
    if (!inputs->record || !record_update(inputs->record, error))
        return;
    if (!live)
        record_note_gaps(inputs->record);
    record_tell_notes(inputs->record);
    inputs->study = inputs->record->study;
}

static Inputs *open_one(const char *path, const ImportOptions *options, GError **error)
{
    g_autoptr(Inputs) inputs = g_new0(Inputs, 1);
    g_autofree char *folder = record_folder(path, options);
    g_autoptr(GPtrArray) samples = folder && !store_is_record(folder) ? criterion_find_samples(folder) : NULL;
    if (samples && samples->len)
        inputs->study = criterion_import_folder(folder, samples, error);
    else if (folder)
        open_record(inputs, folder, error);
    else
        inputs->study = import_file(path, options, error);
    return inputs->study ? g_steal_pointer(&inputs) : NULL;
}

static Inputs *open_several(const char *const *paths, const ImportOptions *options, GError **error)
{
    g_autoptr(Inputs) inputs = g_new0(Inputs, 1);
    inputs->study = study_new();
    for (; *paths; paths++) {
        g_autoptr(Inputs) one = open_one(*paths, options, error);
        if (!one)
            return NULL;
        study_merge(inputs->study, one->study, *paths);
    }
    study_finish_merging(inputs->study);
    return g_steal_pointer(&inputs);
}

static char *words_for(const char *const *paths, const ImportOptions *options)
{
    const char *const flags[][2] = {{"value", options->value},
                                    {"block", options->block},
                                    {"by", options->by},
                                    {"unit", options->unit},
                                    {"decimal", options->decimal}};
    GString *words = g_string_new(NULL);
    for (; *paths; paths++) {
        g_autofree char *word = text_shell_word(*paths);
        text_list_add(words, " ", "%s", word);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        g_autofree char *word = flags[i][1] ? text_shell_word(flags[i][1]) : NULL;
        if (word)
            text_list_add(words, " ", "--%s %s", flags[i][0], word);
    }
    return g_string_free(words, FALSE);
}

Inputs *inputs_open(const char *const *paths, const ImportOptions *options, GError **error)
{
    static const ImportOptions none = {0};
    options = options ? options : &none;
    g_auto(GStrv) each = inputs_expand(paths, error);
    if (!each)
        return NULL;
    Inputs *inputs =
        each[1] ? open_several((const char *const *)each, options, error) : open_one(each[0], options, error);
    if (!inputs)
        return NULL;
    inputs->paths = g_strdupv((char **)paths);
    inputs->options = *options;
    inputs->words = words_for(paths, options);
    return inputs;
}

gboolean inputs_are_comparisons(const char *const *paths)
{
    for (const char *const *path = paths; *path; path++) {
        g_autofree char *folder = record_folder(*path, &(ImportOptions){0});
        g_autoptr(Record) record = folder ? record_open(folder, NULL) : NULL;
        if (!record || !plan_compares(record->plan))
            return FALSE;
    }
    return *paths != NULL;
}

void inputs_free(Inputs *inputs)
{
    if (!inputs)
        return;
    if (inputs->record)
        record_free(inputs->record);
    else
        study_free(inputs->study);
    g_strfreev(inputs->paths);
    g_free(inputs->words);
    g_free(inputs);
}
