#include "record/record.h"

#include "base/each.h"
#include "model/schedule.h"

void record_tell_notes(Record *record)
{
    for (guint i = 0; i < record->progress->len && !plan_compares(record->plan); i++) {
        g_autoptr(GPtrArray) lines = notes_for_people(record_progress(record, i)->notes);
        FOR_EACH (char, line, lines)
            study_note(record->study, "%s", line);
    }
}

const Progress *record_state(const Record *record)
{
    static const int urgency[] = {[EVENT_FINISHED] = 0, [EVENT_STOPPED] = 1, [EVENT_FAILED] = 2,    [EVENT_NONE] = 3,
                                  [EVENT_WAITING] = 4,  [EVENT_BEGAN] = 5,   [EVENT_CONTINUED] = 5, [EVENT_PAUSED] = 6};
    const Progress *worst = record_progress(record, 0);
    for (guint i = 1; i < record->progress->len; i++) {
        const Progress *progress = record_progress(record, i);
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
        const Progress *progress = record_progress(record, i);
        overall.done += progress->blocks_done;
        if (progress->blocks_this_pass)
            pace = fmax(pace, (progress->latest - progress->began) / progress->blocks_this_pass);
        if (progress->state < EVENT_FINISHED && progress->blocks_this_pass)
            overall.seconds_left = fmax(overall.seconds_left, record_time_left(record, progress, now));
        else if (progress->state == EVENT_WAITING)
            waiting += plan_block_count(record->plan) - progress->blocks_done;
    }
    overall.seconds_left += waiting * pace;
    overall.done = floor(overall.done / record_blocks_in_a_step(record));
    overall.total /= record_blocks_in_a_step(record);
    return overall;
}

guint record_blocks_in_a_step(const Record *record)
{
    const GPtrArray *groups = record->plan->groups;
    return groups->len ? ((const Group *)groups->pdata[0])->variants->len : 1;
}
