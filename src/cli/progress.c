#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "cli/output.h"

void progress_clear(ProgressBar *bar)
{
    if (bar->shown)
        fputs("\r\033[K", stderr);
    bar->shown = FALSE;
}

void progress_event(const char *context, Event event, const char *detail, void *data)
{
    ProgressBar *bar = data;
    gboolean several = bar->record->progress->len > 1;
    gboolean news = event == EVENT_WAITING || event == EVENT_CONTINUED || (several && event >= EVENT_FINISHED);
    if (bar->quiet || !news || (!*detail && event < EVENT_FINISHED))
        return;
    progress_clear(bar);
    const char *verb = event == EVENT_CONTINUED ? "" : event_names[event];
    output_remark("%s: %s%s%s", context, verb, *verb && *detail ? ": " : "", detail);
}

static void draw_bar(ProgressBar *bar, double share, const char *before, const char *after)
{
    int width = output_width(STDERR_FILENO);
    width = (width ? width : 80) - 1;
    int cells = CLAMP(width - text_width(before) - text_width(after) - 4, 0, 40);
    g_autoptr(GString) line = g_string_new(before);
    if (cells > 4 && !isnan(share)) {
        g_string_append(line, " [");
        for (int i = 0; i < cells; i++)
            g_string_append_c(line, i < share * cells ? '#' : '.');
        g_string_append_c(line, ']');
    }
    g_string_append_printf(line, " %s", after);
    g_autofree char *fitted = text_fit(line->str, width);
    fprintf(stderr, "\r%s\033[K", fitted);
    bar->shown = TRUE;
}

void progress_tick(void *data)
{
    ProgressBar *bar = data;
    Record *record = bar->record;
    if (bar->quiet || !record_update(record, NULL))
        return;
    double elapsed = clock_now() - bar->started;
    Overall overall = record_overall(record, clock_unix());
    double left =
        overall.done < overall.total / 10 && bar->estimate > elapsed ? bar->estimate - elapsed : overall.seconds_left;
    ShortText count = format_short("%s %s", plan_step_name(record->plan), format_count(overall.done).s);
    if (overall.total > 0)
        count = format_short("%s/%s", count.s, format_count(overall.total).s);
    ShortText times = isnan(left) ? format_clock(elapsed)
                                  : format_short("%s, %s left", format_clock(elapsed).s, format_clock(left).s);
    int tenths = overall.total > 0 ? (int)(10 * overall.done / overall.total) : (int)(elapsed / 10);
    if (bar->terminal)
        draw_bar(bar, overall.total > 0 ? overall.done / overall.total : NAN, count.s, times.s);
    else if (tenths > bar->tenths_told)
        output_remark("%s, %s", count.s, times.s);
    bar->tenths_told = tenths;
}
