#include "views/status.h"

#include "base/clock.h"
#include "base/text.h"
#include "follow.h"
#include "model/schedule.h"
#include "widgets/draw.h"

static void draw_state(Rect line, const Record *record, const Progress *progress)
{
    double now = follow_running() && progress->state < EVENT_FINISHED ? clock_unix() : progress->latest;
    ShortText elapsed = format_clock(progress->earlier_seconds + fmax(now - progress->began, 0));
    double left = record_time_left(record, progress, now);
    const char *detail = text_or(progress->detail, "");
    if (progress->state == EVENT_FINISHED)
        draw_run(&line, STYLE_GOOD, "finished in %s%s%s", elapsed.s, *detail ? "; " : "", detail);
    else if (progress->state > EVENT_FINISHED)
        draw_run(&line, STYLE_BAD, "%s at %s", event_names[progress->state], elapsed.s);
    else if (!follow_running())
        draw_run(&line, STYLE_BAD, "interrupted at %s", elapsed.s);
    else if (progress->state == EVENT_PAUSED)
        draw_run(&line, STYLE_WARNING, "PAUSED; p continues");
    else if (progress->state == EVENT_WAITING || progress->state == EVENT_NONE)
        draw_run(&line, STYLE_WARNING, "%s%s", *detail ? "waiting: " : "starting", detail);
    else
        draw_run(&line, STYLE_PLAIN, "%s%s", elapsed.s,
                 isnan(left) ? "" : format_short(", %s left", format_clock(left).s).s);
}

void status_draw(Rect *area, const Record *record)
{
    const Plan *plan = record->plan;
    double variants = record_blocks_in_a_step(record);
    double total = plan_block_count(plan) / variants;
    int name_width = 0;
    for (guint i = 0; i < record->progress->len; i++)
        name_width = CLAMP(text_width(record_progress(record, i)->context->name), name_width, 16);
    for (guint i = 0; i < record->progress->len && area->height > 8; i++) {
        const Progress *progress = record_progress(record, i);
        double done = record_steps_done(record, progress);
        ShortText planned = total > 0 ? format_short("/%s", format_count(total).s) : (ShortText){""};
        Rect line = rect_inset(cut_top(area, 1), 1, 0);
        draw_cell(&line, name_width, STYLE_BOLD, progress->context->name);
        draw_run(&line, STYLE_PLAIN, " %s %*s%s  ", plan_step_name(plan), MAX(text_width(planned.s) - 1, 1),
                 format_count(done).s, planned.s);
        gboolean wordy = progress->detail && *progress->detail && progress->state != EVENT_BEGAN &&
                         progress->state != EVENT_CONTINUED && progress->state <= EVENT_FINISHED;
        if (total > 0) {
            draw_progress(cut_left(&line, wordy ? line.width / 6 : line.width - 24), done / total);
            cut_left(&line, 2);
        }
        draw_state(line, record, progress);
        /* A comparison's headline gives its own reason. */
        if (progress->state > EVENT_FINISHED && progress->detail && *progress->detail && !plan_compares(plan)) {
            int height = MIN(paragraph_height(progress->detail, area->width - 2), record->progress->len > 1 ? 2 : 4);
            Rect reason = rect_inset(cut_top(area, height), 1, 0);
            draw_paragraph(&reason, STYLE_BAD, progress->detail);
        }
    }
}
