#include "views/bisection.h"

#include "app.h"
#include "base/clock.h"
#include "base/text.h"
#include "follow.h"
#include "present/bisection_report.h"
#include "widgets/draw.h"
#include "widgets/rows.h"

static Scroll scroll;

/* A step may take half a minute, and shows nothing else meanwhile. */
static ShortText time_spent_on(ShortText activity)
{
    static ShortText latest;
    static double since;
    if (!g_str_equal(activity.s, latest.s))
        since = clock_now();
    latest = activity;
    return format_clock(clock_now() - since);
}

static void draw_text(Rect *area, Style style, const char *text)
{
    Rect lines = rect_inset(cut_top(area, *text ? MIN(paragraph_height(text, area->width - 2), 4) : 0), 1, 0);
    draw_paragraph(&lines, style, text);
}

static void draw_range(Rect box, const Bisection *bisection)
{
    Rect inside = draw_box(box, STYLE_BOLD, "The commits: ▁ good, · in doubt, × skipped, █ bad");
    g_autofree char *picture = bisection_picture(bisection, inside.width);
    ShortText activity = bisection_activity(bisection);
    draw_line(&inside, STYLE_ACCENT, "%s", picture);
    if (follow_running())
        draw_line(&inside, STYLE_PLAIN, "%s  %s  %s", time_spent_on(activity).s, activity.s, bisection->trying.subject);
    else if (!bisection->is_over)
        draw_line(&inside, STYLE_WARNING, "It was stopped. In tab 7, r resumes it.");
}

void bisection_view_draw(Rect area)
{
    const Bisection *bisection = app.bisection;
    g_autofree char *answer = bisection_answer(bisection);
    g_autofree char *remarks = bisection_remarks(bisection);
    Tone tone = bisection_tone(bisection);
    draw_text(&area, tone ? tone_style(tone) : STYLE_BOLD, answer);
    draw_text(&area, STYLE_PLAIN, remarks);
    draw_range(cut_top(&area, bisection->is_over ? 3 : 4), bisection);
    if (bisection->changes->len > 1) {
        g_autoptr(Table) changes = bisection_changes(bisection);
        int height = MIN((int)bisection->changes->len + 2, area.height / 2);
        rows_draw(rect_inset(cut_top(&area, height), 1, 0), changes, &(Scroll){.cursor = 0});
    }
    g_autoptr(Table) steps = bisection_steps(bisection, TRUE);
    if (bisection->probes->len > 0)
        rows_draw(rect_inset(area, 1, 0), steps, &scroll);
}

static void open_step(const Probe *probe)
{
    g_autofree char *folder = g_build_filename(app.bisection_folder, probe->record, NULL);
    if (probe->record)
        app_load(NAMES(folder));
    else
        app_say("It was not measured: %s", text_or(probe->reason, "it was skipped"));
}

void bisection_view_act(Command command)
{
    const GArray *probes = app.bisection->probes;
    if (probes->len == 0)
        return;
    if (command.action == ACTION_VERTICAL || command.action == ACTION_PAGE)
        scroll.cursor += command.value;
    else if (command.action == ACTION_PICK)
        scroll.cursor = command.value;
    scroll.cursor = CLAMP(scroll.cursor, 0, (int)probes->len - 1);
    if (command.action == ACTION_ENTER)
        open_step(&g_array_index(probes, Probe, scroll.cursor));
}

void bisection_view_forget(void)
{
    scroll = (Scroll){0};
}
