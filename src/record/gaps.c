#include "record/gaps.h"

#include <glib/gstdio.h>

#include "base/units.h"
#include "model/schedule.h"
#include "record/blocks.h"

typedef struct {
    guint cut_blocks, cut_rows;         /* that blocks.csv reports and attempts.csv lacks */
    guint unended_blocks, unended_rows; /* that attempts.csv has and blocks.csv does not end */
    guint unstarted_blocks;
} Gaps;

static void note_file(Record *record, RecordFile file)
{
    GStatBuf status;
    if (g_stat(record->files[file].path, &status) != 0 || status.st_size == 0)
        study_note(record->study, "%s is missing or empty.", record->files[file].path);
    else if (status.st_size > record->files[file].consumed)
        study_note(record->study, "%s:%ld: this last row has no newline, so it counts as cut and is left out.",
                   record->files[file].path, record->files[file].rows->lines_fed + 1);
}

/* A resume has made up for a block that it measured again, and a comparison goes on without it. */
static gboolean is_made_up_for(const Record *record, const Started *started)
{
    const Progress *progress = record_progress(record, started->planned->context);
    return g_hash_table_contains(record->counted, started) ||
           (plan_compares(record->plan) && started->block->pass < progress->pass && !isnan(started->block->started));
}

static Gaps count_gaps(const Record *record)
{
    Gaps gaps = {0};
    GHashTableIter all;
    void *key = NULL;
    g_hash_table_iter_init(&all, record->started);
    while (g_hash_table_iter_next(&all, &key, NULL)) {
        const Started *started = key;
        const Block *block = started->block;
        if (g_hash_table_lookup(record->counted, started) == started) {
            gaps.unstarted_blocks += isnan(block->started) != 0;
            gaps.cut_blocks += block_attempts(block) < block->reported_attempts;
            gaps.cut_rows += MAX(block->reported_attempts, block_attempts(block)) - block_attempts(block);
        } else if (block->outcome == OUTCOME_STARTED && block_attempts(block) && !is_made_up_for(record, started)) {
            gaps.unended_blocks++;
            gaps.unended_rows += block_attempts(block);
        }
    }
    return gaps;
}

/* A grid's plan tells how many blocks are due. A comparison or a survey may end early, so only its ending tells. */
static void note_absent_blocks(Record *record)
{
    double planned = plan_compares(record->plan) || plan_surveys(record->plan) ? 0 : plan_block_count(record->plan);
    for (guint i = 0; i < record->progress->len; i++) {
        const Progress *progress = record_progress(record, i);
        if (progress->state == EVENT_FINISHED && progress->blocks_done < planned)
            study_note(record->study, "%s is missing %s of the %s planned in '%s'.", record->files[FILE_BLOCKS].path,
                       format_count(planned - progress->blocks_done).s, format_counted(planned, "block").s,
                       progress->context->name);
        else if (planned == 0 && progress->blocks_started < progress->blocks_reported)
            study_note(record->study, "%s is missing %d of the %s that events.csv counts; was it cut short?",
                       record->files[FILE_BLOCKS].path, progress->blocks_reported - progress->blocks_started,
                       format_counted(progress->blocks_reported, "run").s);
    }
}

void record_note_gaps(Record *record)
{
    if (record->passes == 0) /* its run may be about to begin */
        return;
    for (int file = 0; file < FILE_COUNT; file++)
        note_file(record, file);
    Gaps gaps = count_gaps(record);
    if (gaps.cut_rows)
        study_note(record->study, "%s is missing %s of %s, by the counts in blocks.csv; was it cut short?",
                   record->files[FILE_ATTEMPTS].path, format_counted(gaps.cut_rows, "row").s,
                   format_counted(gaps.cut_blocks, "block").s);
    if (gaps.unstarted_blocks)
        study_note(record->study, "%s is missing the start of %s.", record->files[FILE_BLOCKS].path,
                   format_counted(gaps.unstarted_blocks, "block").s);
    if (gaps.unended_blocks)
        study_note(record->study, "%s is missing the end of %s, which leaves out %s of attempts.csv.",
                   record->files[FILE_BLOCKS].path, format_counted(gaps.unended_blocks, "block").s,
                   format_counted(gaps.unended_rows, "row").s);
    else
        note_absent_blocks(record);
}
