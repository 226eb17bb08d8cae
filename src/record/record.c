/* The manifest, and following the files. record_rows.c turns their rows into the study. */
#include "record/record.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "plan/resolve.h"
#include "record/notes.h"
#include "record/record_rows.h"

static void describe(Record *record, const Node *manifest)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s: a noisefloor record made %s, seed %d", record->folder, record->created,
                    record->plan->seed);
    const char *libraries = node_text(node_get(manifest, "machine"), "libraries");
    if (libraries)
        g_string_append_printf(line, ", %s", libraries);
    g_ptr_array_add(record->study->descriptions, text_clean(line->str));
}

/* The reader and the runner index by what they find in the plan, so it must be one that they could have made. */
static gboolean check_plan(Plan *plan, GError **error)
{
    if (!plan->executions || !plan->sessions || !plan->observations)
        return fail_input(error, "the plan lacks its sizes");
    g_autoptr(GArray) configurations = plan_configurations(plan);
    if ((double)configurations->len * plan->conditions->len * plan->contexts->len > PLAN_MOST_BLOCKS)
        return fail_input(error, "the plan has too many run configurations");
    return plan_resolve(plan, error);
}

static gboolean read_manifest(Record *record, GError **error)
{
    g_autofree char *path = g_build_filename(record->folder, "manifest.yaml", NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail_at(error, record->folder, 0, "not a record: it has no manifest.yaml");
    g_autoptr(Node) manifest = node_load(path, error);
    if (!manifest)
        return FALSE;
    double format = 0;
    if (!parse_number(text_or(node_text(manifest, "format"), ""), &format) || !node_get(manifest, "plan"))
        return fail_at(error, path, 0, "not a noisefloor manifest: it needs 'format' and 'plan'");
    if (format != RECORD_FORMAT)
        return fail_at(error, path, node_get(manifest, "format")->line,
                       "record format %g needs a newer noisefloor; this one reads format %d", format, RECORD_FORMAT);
    record->created = text_clean(text_or(node_text(manifest, "created"), "at an unknown time"));
    record->plan = plan_from_node(node_get(manifest, "plan"), error);
    if (!record->plan)
        return FALSE;
    if (!check_plan(record->plan, error))
        return fail_located(error, path, 0);
    describe(record, manifest);
    return TRUE;
}

Record *record_open(const char *folder, GError **error)
{
    g_autoptr(Record) record = g_new0(Record, 1);
    record->folder = g_strdup(folder);
    record->study = study_new();
    record->progress = g_array_new(FALSE, TRUE, sizeof(Progress));
    record->declarations = g_ptr_array_new_with_free_func(g_free);
    if (!read_manifest(record, error) || !record->plan)
        return NULL;
    FOR_EACH (Context, context, record->plan->contexts) {
        Progress progress = {.context = context, .began = NAN, .latest = NAN};
        g_array_append_val(record->progress, progress);
    }
    for (int file = 0; file < FILE_COUNT; file++) {
        record->paths[file] = g_build_filename(folder, record_file_names[file], NULL);
        record->rows[file] = rows_new(record->paths[file], ',', record_row_handlers[file], record);
    }
    record_rows_prepare(record);
    return g_steal_pointer(&record);
}

void record_free(Record *record)
{
    if (!record)
        return;
    for (int file = 0; file < FILE_COUNT; file++) {
        rows_free(record->rows[file]);
        g_free(record->paths[file]);
    }
    for (guint i = 0; i < record->progress->len; i++)
        g_free(g_array_index(record->progress, Progress, i).detail);
    g_array_unref(record->progress);
    g_ptr_array_unref(record->declarations);
    g_clear_pointer(&record->unsorted, g_ptr_array_unref);
    g_clear_pointer(&record->counted, g_hash_table_unref);
    g_clear_pointer(&record->started, g_hash_table_unref);
    g_clear_pointer(&record->planned, g_hash_table_unref);
    study_free(record->study);
    plan_free(record->plan);
    g_free(record->created);
    g_free(record->folder);
    g_free(record);
}

static gint64 size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

/* Feeds the whole lines before SIZE. A cut line is left for a later call, as a resume may replace it. */
static gboolean read_lines(Record *record, RecordFile file, gint64 size, GError **error)
{
    if (size <= record->consumed[file])
        return TRUE;
    int descriptor = open(record->paths[file], O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_at(error, record->paths[file], 0, "%s", g_strerror(errno));
    size_t most = MIN(size - record->consumed[file], ROW_MOST_BYTES);
    g_autofree char *chunk = g_malloc(most);
    gboolean fine = TRUE;
    while (fine && record->consumed[file] < size) {
        ssize_t length =
            pread(descriptor, chunk, MIN((gint64)most, size - record->consumed[file]), record->consumed[file]);
        const char *end = length > 0 ? memrchr(chunk, '\n', length) : NULL;
        if (length < 0 || (!end && length == ROW_MOST_BYTES))
            fine = fail_at(error, record->paths[file], record->rows[file]->lines_fed + 1, "%s",
                           length < 0 ? g_strerror(errno) : "this line is too long to be a row of a record");
        if (!end)
            break;
        gboolean marked = record->consumed[file] == 0 && end - chunk >= 3 && memcmp(chunk, "\xef\xbb\xbf", 3) == 0;
        const char *start = marked ? chunk + 3 : chunk;
        fine = rows_feed(record->rows[file], start, end + 1 - start, error);
        record->consumed[file] += end + 1 - chunk;
    }
    close(descriptor);
    return fine;
}

gboolean record_update_events(Record *record, GError **error)
{
    return read_lines(record, FILE_EVENTS, size_of(record->paths[FILE_EVENTS]), error);
}

gboolean record_update(Record *record, gboolean *changed, GError **error)
{
    /* The writer appends to attempts, blocks and events in turn. Sizing them in reverse means that no run or block
     * is seen to end before its rows are. */
    gint64 sizes[FILE_COUNT];
    gint64 before = 0;
    for (int file = FILE_COUNT - 1; file >= 0; file--) {
        sizes[file] = size_of(record->paths[file]);
        before += record->consumed[file];
    }
    for (int file = FILE_COUNT - 1; file >= 0; file--) {
        if (!read_lines(record, file, sizes[file], error))
            return FALSE;
        before -= record->consumed[file];
    }
    if (changed)
        *changed = before != 0;
    return record_rows_sort(record, error);
}

void record_tell_notes(Record *record)
{
    if (plan_compares(record->plan))
        return;
    g_autoptr(GPtrArray) lines = notes_for_people(record->declarations);
    FOR_EACH (char, line, lines)
        study_note(record->study, "%s", line);
}

const Progress *record_state(const Record *record)
{
    static const int urgency[] = {[EVENT_FINISHED] = 0, [EVENT_STOPPED] = 1, [EVENT_FAILED] = 2,    [EVENT_NONE] = 3,
                                  [EVENT_WAITING] = 4,  [EVENT_BEGAN] = 5,   [EVENT_CONTINUED] = 5, [EVENT_PAUSED] = 6};
    const Progress *worst = &g_array_index(record->progress, Progress, 0);
    for (guint i = 1; i < record->progress->len; i++) {
        const Progress *progress = &g_array_index(record->progress, Progress, i);
        if (urgency[progress->state] > urgency[worst->state])
            worst = progress;
    }
    return worst;
}

double record_time_left(const Record *record, const Progress *progress, double now)
{
    double total = plan_block_count(record->plan);
    if (progress->blocks_this_pass == 0 || total == 0)
        return NAN;
    double left = MAX(total - progress->blocks_done, 0);
    double by_pace = (progress->latest - progress->began) / progress->blocks_this_pass * left;
    return MAX(by_pace - (now - progress->latest), plan_duration(record->plan, NULL) * left / total);
}

Overall record_overall(const Record *record, double now)
{
    Overall overall = {0, plan_block_count(record->plan) * record->progress->len, NAN};
    double pace = NAN;
    double waiting = 0;
    for (guint i = 0; i < record->progress->len; i++) {
        const Progress *progress = &g_array_index(record->progress, Progress, i);
        overall.done += progress->blocks_done;
        if (progress->blocks_this_pass)
            pace = fmax(pace, (progress->latest - progress->began) / progress->blocks_this_pass);
        if (progress->state < EVENT_FINISHED && progress->blocks_this_pass)
            overall.seconds_left = fmax(overall.seconds_left, record_time_left(record, progress, now));
        else if (progress->state == EVENT_WAITING)
            waiting += plan_block_count(record->plan) - progress->blocks_done;
    }
    overall.seconds_left += waiting * pace;
    if (plan_compares(record->plan)) {
        overall.done = floor(overall.done / plan_group_size(record->plan, 0));
        overall.total /= plan_group_size(record->plan, 0);
    }
    return overall;
}

gboolean block_is_whole(const Block *block)
{
    return block->outcome == OUTCOME_COMPLETE && block_attempts(block) >= block->reported_attempts;
}
