#include "app.h"
#include "base/text.h"
#include "follow.h"
#include "present/comparison_figures.h"
#include "present/comparison_report.h"
#include "present/remarks.h"
#include "present/verdicts.h"
#include "views/compare_form.h"
#include "views/status.h"
#include "widgets/chart.h"
#include "widgets/draw.h"

/* All that is shown of one pair. It holds nothing of the record, which goes on growing. */
typedef struct {
    char *headline, *details;
    Figure *differences, *narrowing;
    Call call;
    guint pairs;
} Picture;

static void picture_free(Picture *picture)
{
    figure_free(picture->differences);
    figure_free(picture->narrowing);
    g_free(picture->headline);
    g_free(picture->details);
    g_free(picture);
}

static char *running_headline(const Comparison *comparison, const Pair *pair)
{
    if (!comparison->design->open_ended)
        return g_strdup("A fixed design gives its verdict only at the end.");
    const Evidence *evidence = &pair->evidence;
    if (!isfinite(evidence->low))
        return g_strdup("There are too few blocks for an interval yet.");
    return g_strdup_printf("So far: %s against %s is %s (%s to %s), and %s in total.", pair->labels[1], pair->labels[0],
                           format_value(UNIT_CHANGE, evidence->median).s, format_value(UNIT_CHANGE, evidence->low).s,
                           format_value(UNIT_CHANGE, evidence->high).s,
                           format_value(UNIT_CHANGE, evidence->total.change).s);
}

static void *make_picture(const Question *question)
{
    gboolean running = question->draws != 0;
    g_autoptr(Comparison) comparison = comparison_of_record(app_record());
    const Pair *pair = comparison->pairs->pdata[wrapped(question->index, (int)comparison->pairs->len)];
    Picture *picture = g_new0(Picture, 1);
    picture->call = pair->call;
    picture->pairs = comparison->pairs->len;
    g_autofree char *sentence = running ? running_headline(comparison, pair) : verdict_sentence(comparison, pair);
    picture->headline = g_strconcat(text_or(pair->group, ""), pair->group ? ": " : "",
                                    pair->declared ? "" : "Descriptive only: ", sentence, NULL);
    GString *details = g_string_new(NULL);
    for (int side = 0; side < 2; side++)
        text_list_add(details, "   ", "%s%s%s", pair->rounds->series[side ? pair->variant : 0]->id.scenario,
                      pair->has_verdict ? ", " : "",
                      pair->has_verdict ? format_value(comparison->unit, pair->medians[side]).s : "");
    if (pair->has_verdict) {
        picture->differences = comparison_differences(comparison, pair);
        picture->narrowing = comparison_narrowing(comparison, pair);
    }
    if (pair->has_verdict && !running) {
        char *parts[] = {verdict_remarks(comparison), comparison_details(comparison, pair), verdict_scope(comparison)};
        for (size_t i = 0; i < G_N_ELEMENTS(parts); g_free(parts[i++]))
            if (*parts[i])
                text_list_add(details, "\n", "%s", parts[i]);
    }
    picture->details = g_string_free(details, FALSE);
    return picture;
}

static struct {
    int pair, first_line;
    Memo memo;
} state = {.memo = {make_picture, .free = (GDestroyNotify)picture_free}};

static void draw_charts(Rect area, const Picture *picture)
{
    if (!picture->differences)
        return;
    if (!figure_is_empty(picture->narrowing))
        chart_draw(draw_box(cut_right(&area, area.width / 2), STYLE_BOLD, "The interval, and the margin"),
                   picture->narrowing, NULL);
    chart_draw(draw_box(area, STYLE_BOLD, "The difference in each block"), picture->differences, NULL);
}

static void draw(Rect area)
{
    static const Style styles[] = {STYLE_WARNING, STYLE_GOOD, STYLE_BAD, STYLE_KEY, STYLE_BAD};
    if (compare_form_is_open()) {
        compare_form_draw(area);
        return;
    }
    Question question = app_question();
    question.index = state.pair;
    question.draws = follow_running();
    const Picture *picture = memo_get(&state.memo, &question);
    status_draw(&area, app_record());
    if (!picture)
        return;
    Rect headline = rect_inset(cut_top(&area, MIN(paragraph_height(picture->headline, area.width - 2), 4)), 1, 0);
    draw_paragraph(&headline, follow_running() ? STYLE_BOLD : styles[picture->call], picture->headline);
    int wanted = paragraph_height(picture->details, area.width - 2) + (picture->pairs > 1);
    Rect details =
        rect_inset(cut_bottom(&area, picture->differences ? MIN(wanted, area.height * 2 / 5) : area.height), 1, 0);
    draw_charts(area, picture);
    if (picture->pairs > 1)
        draw_line(&details, STYLE_ACCENT, "Pair %d of %u; ←→ show the others.",
                  wrapped(state.pair, (int)picture->pairs) + 1, picture->pairs);
    draw_scrolled(details, picture->details, &state.first_line);
}

static void act(Command command)
{
    if (compare_form_is_open())
        compare_form_act(command);
    else if (command.action == ACTION_RESET || command.action == ACTION_ENTER)
        compare_form_open(NULL);
    else if (command.action == ACTION_SIDEWAYS)
        state.pair += command.value;
    else if (command.action == ACTION_VERTICAL || command.action == ACTION_PAGE)
        state.first_line = CLAMP(state.first_line + command.value * (command.action == ACTION_PAGE ? 4 : 1), 0, FAR);
}

static void forget(void)
{
    memo_clear(&state.memo);
    state.pair = state.first_line = 0;
    compare_form_hide();
}

const View compare_view = {
    "Compare",
    draw,
    act,
    forget,
    compare_form_close,
    .glossary =
        "block\tEach variant run once, in random order. Noise that lasts longer than a block falls on both alike.\n"
        "difference\tHow much longer (+) or shorter (-) B took than A in one block.\n"
        "interval\tWhere the typical difference lies. In the sequential design it holds however often you look.\n"
        "margin\tThe least difference that matters: the dotted lines. The solid line is no difference.\n"
        "equivalent\tThe whole interval lies within the margin.\n"
        "unresolved\tThe data do not say. That is not the same as equivalent.\n"
        "total\tThe change in the sum of all the times, which rare slow runs move. It outranks the typical run.\n"
        "stall\tA run that took over four times as long as its variant usually does.\n"
        "position\tThe difference when B ran first and when it ran second. If they disagree, one run affects the "
        "next.\n"
        "drift\tWhether the difference grew (+) or shrank (-) as the run went on, from -1 to +1.",
};
