#include "record/events.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "record/format_1.h"

static void begin_pass(Progress *progress, int pass, double time)
{
    if (progress->latest > progress->began)
        progress->earlier_seconds += progress->latest - progress->began;
    progress->pass = pass;
    progress->began = progress->latest = time;
    progress->blocks_this_pass = progress->blocks_started = progress->blocks_reported = 0;
}

static void take_rival(Progress *progress, Row row, double time)
{
    const char *name = text_intern(row_text(row, EVENT_SUBJECT));
    double seconds = 0;
    if (!parse_number(row_text(row, EVENT_VALUE), &seconds))
        return;
    Rival *rival = g_hash_table_lookup(progress->rivals, name);
    if (!rival) {
        rival = g_new0(Rival, 1);
        g_hash_table_insert(progress->rivals, (char *)name, rival);
    }
    *rival = (Rival){name, rival->seconds + seconds, time, seconds};
}

/* A note of a kind that is not known is ignored, as a column is. */
static void take_note(const Record *record, Progress *progress, Row row, double time)
{
    int kind = text_index(row_text(row, EVENT_KIND), note_kind_names);
    if (kind == NOTE_BUSY)
        take_rival(progress, row, time);
    else if (kind >= 0)
        notes_add(progress->notes, note_new(kind, row_text(row, EVENT_SUBJECT), row_text(row, EVENT_VALUE)));
    else if (record->format == 1)
        format_1_add_note(progress->notes, row_text(row, EVENT_DETAIL));
}

static void take_state(Record *record, Progress *progress, Event event, Row row)
{
    progress->state = event;
    text_take(&progress->detail, text_clean(row_text(row, EVENT_DETAIL)));
    progress->cause = MAX(text_index(row_text(row, EVENT_CAUSE), cause_names), CAUSE_NONE);
    if (record->format == 1)
        progress->cause = format_1_cause(event, progress->detail);
    if (event != EVENT_BEGAN)
        return;
    g_autofree char *line = g_strdup_printf("%s: %s", progress->context->name, progress->detail);
    if (!g_ptr_array_find_with_equal_func(record->study->descriptions, line, g_str_equal, NULL))
        g_ptr_array_add(record->study->descriptions, g_steal_pointer(&line));
}

gboolean read_event(Record *record, Row row, GError **error)
{
    int pass = 0;
    int event = 0;
    int blocks = 0;
    double time = 0;
    guint index = 0;
    const Context *context = item_find(record->plan->contexts, row_text(row, KEY_CONTEXT));
    if (!g_ptr_array_find(record->plan->contexts, context, &index))
        return fail_input(error, "the context '%.60s' is not in the record's plan", row_text(row, KEY_CONTEXT));
    if (!row_count(row, KEY_PASS, &pass, error) || !row_numbers(row, KEY_TIME, 1, &time, error) ||
        !row_choice(row, EVENT_NAME, event_names, &event, error) || !row_count(row, EVENT_BLOCKS, &blocks, error))
        return FALSE;
    Progress *progress = record_progress(record, index);
    gboolean after_end = pass == progress->pass && progress->state >= EVENT_FINISHED && time < progress->latest;
    if (pass < progress->pass || (after_end && event != EVENT_NOTE && event < EVENT_FINISHED))
        return fail_input(error, "this row is out of order; sort the rows by pass and time");
    record->passes = MAX(record->passes, pass);
    if (event == EVENT_BEGAN || pass != progress->pass)
        begin_pass(progress, pass, time);
    if (event >= EVENT_FINISHED) {
        progress->latest = fmax(progress->latest, time);
        progress->blocks_reported = blocks;
    }
    if (event == EVENT_NOTE)
        take_note(record, progress, row, time);
    else
        take_state(record, progress, event, row);
    return TRUE;
}
