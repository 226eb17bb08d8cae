#include "app.h"
#include "base/text.h"
#include "follow.h"
#include "record/store.h"
#include "views/bisection.h"
#include "views/compare_form.h"
#include "views/compare_picture.h"
#include "views/status.h"
#include "widgets/chart.h"
#include "widgets/draw.h"
#include "widgets/rows.h"

enum { LEAST_CHART_HEIGHT = 9, LEAST_CHART_WIDTH = 50, PAGE = 10 };

static struct {
    Scroll scroll;
    gboolean shows_pair; /* of the chosen row */
    int first_line;
    Memo memo;
} state = {.memo = {picture_new, .free = (GDestroyNotify)picture_free}};

static void draw_overview(Rect area, const Picture *picture)
{
    int text_height = *picture->text ? MIN(paragraph_height(picture->text, area.width - 2), area.height / 4) : 0;
    draw_scrolled(rect_inset(cut_bottom(&area, text_height), 1, 0), picture->text, &state.first_line);
    int beside = area.width - rows_width(picture->table) - 3;
    int below = MAX(area.height - picture->rows - 1, area.height / 2);
    if (!figure_is_empty(picture->sweep) && (beside >= LEAST_CHART_WIDTH || below >= LEAST_CHART_HEIGHT)) {
        Rect chart = beside >= LEAST_CHART_WIDTH ? cut_right(&area, beside) : cut_bottom(&area, below);
        chart_draw(draw_box(chart, STYLE_BOLD, "%s", picture->sweep->title), picture->sweep, NULL);
    }
    rows_draw(rect_inset(area, 1, 0), picture->table, &state.scroll);
}

static void draw_charts(Rect area, const Picture *picture)
{
    if (!picture->differences)
        return;
    if (!figure_is_empty(picture->narrowing))
        chart_draw(draw_box(cut_right(&area, area.width / 2), STYLE_BOLD, "The interval, and the margin"),
                   picture->narrowing, NULL);
    chart_draw(draw_box(area, STYLE_BOLD, "The difference in each round"), picture->differences, NULL);
}

static void draw_pair(Rect area, const Picture *picture)
{
    int wanted = paragraph_height(picture->text, area.width - 2) + picture->has_overview;
    Rect details =
        rect_inset(cut_bottom(&area, picture->differences ? MIN(wanted, area.height * 2 / 5) : area.height), 1, 0);
    draw_charts(area, picture);
    if (picture->has_overview)
        draw_line(&details, STYLE_ACCENT, "Row %d of %d; ←→ show the others, and Esc all.", state.scroll.cursor + 1,
                  picture->rows);
    draw_scrolled(details, picture->text, &state.first_line);
}

static void draw(Rect area)
{
    if (compare_form_is_open()) {
        compare_form_draw(area);
        return;
    }
    if (app.bisection) {
        bisection_view_draw(area);
        return;
    }
    Question question = app_question();
    question.index = state.shows_pair ? state.scroll.cursor : PICTURE_OVERVIEW;
    question.draws = follow_running();
    const Picture *picture = memo_get(&state.memo, &question);
    status_draw(&area, app_record());
    if (!picture)
        return;
    Rect headline = rect_inset(cut_top(&area, MIN(paragraph_height(picture->headline, area.width - 2), 4)), 1, 0);
    draw_paragraph(&headline, picture->tone ? tone_style(picture->tone) : STYLE_BOLD, picture->headline);
    if (picture->table)
        draw_overview(area, picture);
    else
        draw_pair(area, picture);
}

static void act_on_overview(Command command)
{
    switch (command.action) {
    case ACTION_VERTICAL: state.scroll.cursor += command.value; break;
    case ACTION_PAGE: state.scroll.cursor += command.value * PAGE; break;
    case ACTION_PICK: state.scroll.cursor = command.value; G_GNUC_FALLTHROUGH;
    case ACTION_ENTER: state.shows_pair = TRUE; break;
    default: break;
    }
}

static void act_on_pair(Command command, const Picture *picture)
{
    switch (command.action) {
    case ACTION_ENTER:
        if (!picture->has_overview)
            compare_form_open(NULL);
        G_GNUC_FALLTHROUGH;
    case ACTION_BACK: state.shows_pair = FALSE; break;
    case ACTION_SIDEWAYS:
        if (picture->has_overview)
            state.scroll.cursor = wrapped(state.scroll.cursor + command.value, picture->rows);
        break;
    case ACTION_VERTICAL: state.first_line = CLAMP(state.first_line + command.value, 0, FAR); break;
    case ACTION_PAGE: state.first_line = CLAMP(state.first_line + 4 * command.value, 0, FAR); break;
    default: break;
    }
}

static void act(Command command)
{
    const Picture *picture = state.memo.answer;
    g_autofree char *parent = app_record() ? g_path_get_dirname(app_record()->folder) : NULL;
    if (compare_form_is_open())
        compare_form_act(command);
    else if (command.action == ACTION_BACK && !state.shows_pair && parent && store_is_bisection(parent))
        app_load(NAMES(parent));
    else if (command.action == ACTION_RESET)
        compare_form_open(NULL);
    else if (app.bisection)
        bisection_view_act(command);
    else if (picture && picture->has_overview && !state.shows_pair)
        act_on_overview(command);
    else if (picture)
        act_on_pair(command, picture);
    if (state.memo.answer)
        state.scroll.cursor = CLAMP(state.scroll.cursor, 0, ((const Picture *)state.memo.answer)->rows - 1);
}

static unsigned situation(void)
{
    const Picture *picture = state.memo.answer;
    if (compare_form_is_open())
        return IN_FORM;
    return app.bisection || (picture && picture->has_overview && !state.shows_pair) ? IN_TABLE : 0;
}

static void forget(void)
{
    memo_clear(&state.memo);
    state.scroll = (Scroll){0};
    state.shows_pair = FALSE;
    state.first_line = 0;
    compare_form_hide();
    bisection_view_forget();
}

const View compare_view = {
    "Compare",
    draw,
    act,
    forget,
    compare_form_close,
    .glossary =
        "round\tEach variant run once, in random order. Noise that lasts longer than a round falls on both alike.\n"
        "rank\tVariants that are not told apart share one. The ratio and its interval are against the best.\n"
        "difference\tHow much longer (+) or shorter (-) one took than the other in one round.\n"
        "duet\tBoth ran at once on one CPU, so the same noise fell on both, and their CPU times are compared.\n"
        "interval\tWhere the typical difference lies. In the sequential design it holds however often you look.\n"
        "bisect\tEach commit that is tried runs beside both ends, until it is clear which of them it resembles.\n"
        "margin\tThe least difference that matters: the dotted lines. The solid line is no difference.\n"
        "equivalent\tThe whole interval lies within the margin.\n"
        "unresolved\tThe data do not say. That is not the same as equivalent.\n"
        "total\tThe change in the sum of all the times, which rare slow runs move. It outranks the typical run.\n"
        "stall\tA run that took over four times as long as its variant usually does.\n"
        "position\tThe difference when B ran first and when it ran second. If they disagree, one run affects the "
        "next.\n"
        "drift\tWhether the difference grew (+) or shrank (-) as the run went on, from -1 to +1.",
    .situation = situation,
};
