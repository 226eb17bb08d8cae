#include "views/compare_form.h"

#include "app.h"
#include "base/text.h"
#include "follow.h"
#include "plan/catalog.h"
#include "plan/variants.h"
#include "widgets/dialog.h"
#include "widgets/draw.h"
#include "widgets/zones.h"

enum {
    ROW_A,
    ROW_B,
    ROW_START,
    ROW_DESIGN,
    ROW_METRIC,
    ROW_MARGIN,
    ROW_THREADS,
    ROW_FOLDERS,
    ROW_PYTHON,
    ROW_CONTEXT,
    ROW_COUNT
};

static const struct {
    const char *label, *unset, *help;
    const char *key; /* of the plan, if it sets one */
} rows[ROW_COUNT] = {
    {"A", "press Enter to type it",
     "The baseline: a command, a Python file or a scenario. Enter types it; ←→ choose a scenario.", NULL},
    {"B", "the same as A", "What is compared with A. Leave it as A to compare two thread counts or two folders.", NULL},
    {"", "Start", "Runs each variant once a block, in random order, so that noise falls on both alike.", NULL},
    {"Design", "sequential",
     "Sequential stops as soon as the answer is clear. Fixed runs 24 planned blocks, and answers at the end.",
     "compare.design"},
    {"Metric", "wall", "What to compare: wall time, CPU time or energy.", "compare.metric"},
    {"Margin", "default", "The least difference that matters. Within it, the variants are equivalent.",
     "compare.margin"},
    {"Threads", "not set", "One count for both, or one for each, as in 1,2.", NULL},
    {"Folders", "here", "One folder for both, or one for each, as in old,new.", NULL},
    {"Python", "the context's", "One interpreter for both, or one for each, as in ~/old/bin/python,~/new/bin/python.",
     NULL},
    {"Context", "local", "Where both run.", NULL},
};

static struct {
    gboolean open;
    int row;
    char *values[ROW_COUNT];
} form;

void compare_form_open(const Series *series)
{
    const Scenario *scenario =
        series && app_record() ? item_find(app_record()->plan->scenarios, series->id.scenario) : NULL;
    if (scenario && !plan_compares(app_record()->plan))
        text_take(&form.values[ROW_A], g_strdup(text_or(scenario->command, text_or(scenario->python, scenario->name))));
    form.row = form.values[ROW_A] ? ROW_B : ROW_A;
    form.open = TRUE;
    app_go(TAB_COMPARE);
}

gboolean compare_form_is_open(void)
{
    return form.open || !app_record() || !plan_compares(app_record()->plan);
}

void compare_form_hide(void)
{
    form.open = FALSE;
}

void compare_form_draw(Rect area)
{
    area.width = MIN(area.width, 110);
    Rect inside = draw_box(cut_top(&area, MIN(ROW_COUNT + 5, area.height - 4)), STYLE_BOLD, "Is B faster than A?");
    for (int row = 0; row < ROW_COUNT; row++) {
        cut_top(&inside, inside.height > ROW_COUNT - row && (row == ROW_A || row == ROW_START || row == ROW_DESIGN));
        Rect line = cut_top(&inside, 1);
        zones_add(line, (Command){ACTION_PICK, row, 0});
        draw_cell(&line, 8, STYLE_BOLD, rows[row].label);
        Style style = row == form.row    ? STYLE_SELECTED
                      : row == ROW_START ? STYLE_KEY
                      : form.values[row] ? STYLE_PLAIN
                                         : STYLE_FAINT;
        draw_cell(&line, row == ROW_START ? 9 : line.width, style,
                  row == ROW_START ? "[ Start ]" : text_or(form.values[row], rows[row].unset));
    }
    Rect help = draw_box(cut_top(&area, 5), STYLE_BOLD, "%s", text_or(rows[form.row].label, "Start"));
    draw_paragraph(&help, STYLE_PLAIN, rows[form.row].help);
}

static void add_settings(GPtrArray *settings, const char *key, const char *list)
{
    g_auto(GStrv) values = g_strsplit(text_or(list, ""), ",", -1);
    for (char **value = values; *value; value++)
        settings_add(settings, key, g_strstrip(*value));
}

static Plan *make_plan(GError **error)
{
    g_autoptr(Plan) plan = plan_new(error);
    if (!plan || !plan_choose(plan, &condition_kind, "paired", error) ||
        (form.values[ROW_CONTEXT] && !plan_choose(plan, &context_kind, form.values[ROW_CONTEXT], error)))
        return NULL;
    plan->compare.design = DESIGN_SEQUENTIAL;
    for (int row = 0; row < ROW_COUNT; row++)
        if (rows[row].key && form.values[row] && !plan_set(plan, rows[row].key, form.values[row], error))
            return NULL;
    g_autoptr(GPtrArray) settings = settings_new();
    add_settings(settings, "threads", form.values[ROW_THREADS]);
    add_settings(settings, "dir", form.values[ROW_FOLDERS]);
    add_settings(settings, "interpreter", form.values[ROW_PYTHON]);
    const char *first = text_or(form.values[ROW_A], "");
    return scenarios_add_typed(plan->scenarios, first, error) &&
                   scenarios_add_typed(plan->scenarios, text_or(form.values[ROW_B], first), error) &&
                   plan_make_variants(plan, settings, FALSE, error)
               ? g_steal_pointer(&plan)
               : NULL;
}

static void start(void)
{
    g_autoptr(GError) error = NULL;
    Plan *plan = make_plan(&error);
    if (plan)
        follow_start(plan);
    else
        app_complain("%s", error->message);
}

static GStrv choices_of(int row)
{
    switch (row) {
    case ROW_A:
    case ROW_B: return catalog_names(scenario_kind.plural);
    case ROW_CONTEXT: return catalog_names(context_kind.plural);
    case ROW_DESIGN: return g_strdupv((char **)design_names + 1);
    case ROW_METRIC: return g_strdupv((char **)compare_metric_names);
    case ROW_MARGIN: return g_strsplit("0.5% 1% 2% 5% 10%", " ", -1);
    case ROW_THREADS: return g_strsplit("1 2 1,2 1,4", " ", -1);
    default: return NULL;
    }
}

static void turn(int steps)
{
    g_auto(GStrv) choices = choices_of(form.row);
    if (!choices || !*choices)
        return;
    int current = text_index(text_or(form.values[form.row], rows[form.row].unset), (const char *const *)choices);
    text_take(&form.values[form.row],
              g_strdup(choices[wrapped(current < 0 ? MIN(steps, 0) : current + steps, (int)g_strv_length(choices))]));
}

static void typed(const char *text)
{
    text_take(&form.values[form.row], *text ? g_strdup(text) : NULL);
    form.row = form.row == ROW_A ? ROW_B : ROW_START;
}

static void enter(void)
{
    if (form.row == ROW_START)
        start();
    else if (form.row == ROW_DESIGN || form.row == ROW_METRIC || form.row == ROW_CONTEXT)
        turn(1);
    else
        dialog_prompt(rows[form.row].label,
                      form.row <= ROW_B ? "A command, as in a shell; a Python file; or a scenario's name."
                                        : rows[form.row].help,
                      form.values[form.row], typed);
}

void compare_form_act(Command command)
{
    switch (command.action) {
    case ACTION_VERTICAL: form.row = CLAMP(form.row + command.value, 0, ROW_COUNT - 1); break;
    case ACTION_SIDEWAYS: turn(command.value); break;
    case ACTION_BACK: compare_form_hide(); break;
    case ACTION_PICK: form.row = command.value; G_GNUC_FALLTHROUGH;
    case ACTION_ENTER: enter(); break;
    default: break;
    }
}

void compare_form_close(void)
{
    for (int row = 0; row < ROW_COUNT; row++)
        g_clear_pointer(&form.values[row], g_free);
}
