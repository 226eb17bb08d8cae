#include "record/record.h"

#include "base/each.h"
#include "base/text.h"
#include "model/schedule.h"

void record_tell_notes(Record *record)
{
    for (guint i = 0; i < record->progress->len && !plan_compares(record->plan); i++) {
        g_autoptr(GPtrArray) lines = notes_for_people(record_progress(record, i)->notes, NOTE_MESSAGE);
        g_ptr_array_extend_and_steal(lines, notes_for_people(record_progress(record, i)->notes, NOTE_METHOD));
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

static int busiest_first(const void *first, const void *second, void *lately)
{
    const Rival *a = first;
    const Rival *b = second;
    double gap = lately ? b->last_use - a->last_use : b->seconds - a->seconds;
    return gap != 0 ? (gap > 0) - (gap < 0) : g_strcmp0(a->name, b->name);
}

char *record_rivals(const Progress *progress, double since)
{
    enum { MOST_NAMED = 3 };
    static const double LEAST_SHARE = 0.1; /* of the busiest one's time */
    g_autoptr(GList) rivals =
        g_list_sort_with_data(g_hash_table_get_values(progress->rivals), busiest_first, GINT_TO_POINTER(since > 0));
    GString *names = g_string_new(NULL);
    int named = 0;
    for (const GList *link = rivals; link && named < MOST_NAMED; link = link->next) {
        const Rival *rival = link->data;
        if (since > 0 ? rival->last_time < since
                      : rival->seconds < LEAST_SHARE * ((const Rival *)rivals->data)->seconds)
            continue;
        text_list_add(names, ", ", "%s", rival->name);
        named++;
    }
    return g_string_free(names, FALSE);
}

double record_time_left(const Record *record, const Progress *progress, double now)
{
    double total = plan_block_count(record->plan);
    if (progress->blocks_this_pass == 0 || total == 0)
        return NAN;
    if (plan_surveys(record->plan))
        return MAX(record->plan->time_limit - (now - progress->began), 0);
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
        overall.done += record_steps_done(record, progress);
        if (progress->blocks_this_pass)
            pace = fmax(pace, (progress->latest - progress->began) / progress->blocks_this_pass);
        if (progress->state < EVENT_FINISHED && progress->blocks_this_pass)
            overall.seconds_left = fmax(overall.seconds_left, record_time_left(record, progress, now));
        else if (progress->state == EVENT_WAITING)
            waiting += plan_block_count(record->plan) - progress->blocks_done;
    }
    overall.seconds_left += waiting * pace;
    overall.total /= record_blocks_in_a_step(record);
    return overall;
}

double record_steps_done(const Record *record, const Progress *progress)
{
    const Plan *plan = record->plan;
    gboolean is_open_suite = plan->groups->len > 1 && plan_block_count(plan) == 0;
    if (is_open_suite || plan->compare.design == DESIGN_RANKING) /* whose rounds are not all as long */
        return progress->latest_round;
    return floor((double)progress->blocks_done / record_blocks_in_a_step(record));
}

guint record_blocks_in_a_step(const Record *record)
{
    const GPtrArray *groups = record->plan->groups;
    return groups->len ? ((const Group *)groups->pdata[0])->variants->len : 1;
}
