/* What changed between the inputs that are open: a diff of two, or the history of more. */
#include "views/changes.h"

#include "app.h"
#include "base/text.h"
#include "import/histories.h"
#include "present/diff_report.h"
#include "present/history_report.h"
#include "widgets/chart.h"
#include "widgets/draw.h"
#include "widgets/rows.h"

enum { LEAST_CHART_WIDTH = 50, LEAST_HEIGHT_FOR_CHART = 14, PAGE = 10 };

/* It has a diff or a history; or neither, and its answer says why. */
typedef struct {
    Inputs *sides[SIDE_COUNT];
    Diff *diff;
    History *history;
    char *answer, *remarks;
    Tone tone;
    Table *table;
    GPtrArray *rows; /* a DiffRow or a Track for each of the table's */
} Changes;

static void changes_free(Changes *changes)
{
    g_clear_pointer(&changes->table, table_free);
    g_clear_pointer(&changes->rows, g_ptr_array_unref);
    diff_free(changes->diff);
    history_free(changes->history);
    inputs_free(changes->sides[SIDE_A]);
    inputs_free(changes->sides[SIDE_B]);
    g_free(changes->answer);
    g_free(changes->remarks);
    g_free(changes);
}

static void find_diff(Changes *changes, const Inputs *inputs, GError **error)
{
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        changes->sides[side] = inputs_open(NAMES(inputs->paths[side]), &inputs->options, error);
        if (!changes->sides[side])
            return;
    }
    changes->diff = diff_new(changes->sides[SIDE_A]->study, changes->sides[SIDE_B]->study, SAVED_RULE_DEFAULT, error);
    if (!changes->diff)
        return;
    changes->answer = diff_answer(changes->diff);
    changes->remarks = diff_remarks(changes->diff);
    changes->tone = diff_tone(changes->diff);
    changes->rows = diff_shown_rows(changes->diff, TRUE);
    changes->table = diff_overview(changes->rows);
}

static void find_history(Changes *changes, const Inputs *inputs, GError **error)
{
    static const ImportOptions none = {0};
    const char *const *paths = inputs ? (const char *const *)inputs->paths : (const char *const[]){NULL};
    Timeline *timeline =
        timeline_open(paths, inputs ? &inputs->options : &none, (TimelineOptions){METRIC_AUTO, FALSE, NULL}, error);
    if (!timeline)
        return;
    changes->history = history_new(timeline, SAVED_RULE_DEFAULT);
    changes->answer = history_answer(changes->history);
    changes->remarks = history_remarks(changes->history);
    changes->tone = history_tone(changes->history);
    changes->rows = g_ptr_array_new();
    changes->table = history_overview(changes->history, G_MAXUINT, TRUE, changes->rows);
}

/* With nothing open, or one record, it is the history of the user's own runs. */
static Changes *changes_of(const Inputs *inputs)
{
    Changes *changes = g_new0(Changes, 1);
    g_autoptr(GError) error = NULL;
    if (inputs && g_strv_length(inputs->paths) == SIDE_COUNT)
        find_diff(changes, inputs, &error);
    else
        find_history(changes, inputs && !inputs->record ? inputs : NULL, &error);
    if (error)
        changes->answer = g_strdup_printf("There is nothing to show, as %s.\n\nMark two records or more in tab 7 and "
                                          "press d; or press o there, and type two paths.",
                                          error->message);
    return changes;
}

Document *changes_report(const Inputs *inputs)
{
    Changes *changes = changes_of(inputs);
    Document *report = changes->diff ? diff_report(changes->diff, TRUE) : NULL;
    if (changes->history)
        report = history_report(changes->history, TRUE);
    if (!report) {
        report = document_new("noisefloor history");
        document_add(report, PART_LEAD, "%s", changes->answer);
    }
    changes_free(changes);
    return report;
}

static void *compute(const Question *question)
{
    return changes_of(question->subject.study ? app.inputs : NULL); /* which stay while a task reads their study */
}

static struct {
    Scroll scroll;
    guint visits;
    Memo memo;
} state = {.memo = {compute, .free = (GDestroyNotify)changes_free}};

static void draw_chart(Rect area, const Changes *changes)
{
    void *row = changes->rows->pdata[CLAMP(state.scroll.cursor, 0, (int)changes->rows->len - 1)];
    g_autoptr(Figure) figure = changes->diff ? diff_figure(row) : history_figure(changes->history, row);
    chart_draw(draw_box(area, STYLE_BOLD, "%s", figure->title), figure, NULL);
}

static void draw(Rect area)
{
    const Study *study = app.inputs && !app.inputs->record ? app.inputs->study : NULL;
    const Changes *changes = memo_get(&state.memo, &(Question){.subject.study = study, .generation = state.visits});
    if (!changes || !changes->table) {
        draw_notice(area, changes ? changes->answer : "Reading the results…");
        return;
    }
    Rect answer = rect_inset(cut_top(&area, MIN(paragraph_height(changes->answer, area.width - 2), 3)), 1, 0);
    draw_paragraph(&answer, changes->tone ? tone_style(changes->tone) : STYLE_BOLD, changes->answer);
    Rect remarks = rect_inset(cut_bottom(&area, MIN(paragraph_height(changes->remarks, area.width - 2), 4)), 1, 0);
    draw_paragraph(&remarks, STYLE_FAINT, changes->remarks);
    int beside = area.width > 2 * LEAST_CHART_WIDTH ? area.width - rows_width(changes->table) - 3 : 0;
    if (beside >= LEAST_CHART_WIDTH)
        draw_chart(cut_right(&area, beside), changes);
    else if (area.height >= LEAST_HEIGHT_FOR_CHART)
        draw_chart(cut_bottom(&area, MAX(area.height / 2, area.height - (int)changes->rows->len - 1)), changes);
    rows_draw(rect_inset(area, 1, 0), changes->table, &state.scroll);
}

static void act(Command command)
{
    const Changes *changes = state.memo.answer;
    switch (command.action) {
    case ACTION_VERTICAL: state.scroll.cursor += command.value; break;
    case ACTION_PAGE: state.scroll.cursor += command.value * PAGE; break;
    case ACTION_PICK: state.scroll.cursor = command.value; break;
    default: break;
    }
    state.scroll.cursor = changes && changes->table ? CLAMP(state.scroll.cursor, 0, (int)changes->rows->len - 1) : 0;
}

static void forget(void)
{
    memo_clear(&state.memo);
    state.scroll = (Scroll){0};
    state.visits++;
}

/* The user's own records may have grown in number. */
static void show(void)
{
    state.visits += !app.inputs || app.inputs->record;
}

const View changes_view = {
    "Diff",
    draw,
    act,
    forget,
    NULL,
    show,
    .glossary =
        "diff\tOf two inputs: what changed from the first to the second. They were recorded apart, so no verdict is "
        "paired.\n"
        "history\tOf more: where each benchmark moved to a new level, and stayed there.\n"
        "suspect\tIt may have changed, but these results cannot confirm that. Tab 6 can, by running both in pairs.\n"
        "unchanged\tNo change is shown. That does not prove that there is none.\n"
        "drift\tIt changed little by little, so no one result is to blame.\n"
        "floor\tHow much nearby results differ when nothing has changed; one pair in twenty differs by more.",
};
