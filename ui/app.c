#include "app.h"

#include "audit/block_step.h"
#include "base/each.h"
#include "base/text.h"
#include "conduct/findings.h"
#include "follow.h"
#include "plan/method.h"
#include "record/store.h"
#include "widgets/draw.h"
#include "widgets/zones.h"

App app;

const View *const views[TAB_COUNT] = {&setup_view,   &live_view,    &matrix_view, &claim_view,  &explore_view,
                                      &compare_view, &records_view, &why_view,    &changes_view};

void app_go(Tab tab)
{
    app.tab = tab;
    zones_clear(); /* a click may come before the next frame, and the old tab's zones mean nothing to this one */
    if (views[tab]->show)
        views[tab]->show();
}

static void set_message(gboolean is_error, const char *format, va_list arguments) G_GNUC_PRINTF(2, 0);

static void set_message(gboolean is_error, const char *format, va_list arguments)
{
    text_take(&app.message, g_strdup_vprintf(format, arguments));
    app.message_is_error = is_error;
}

void app_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(FALSE, format, arguments);
    va_end(arguments);
}

void app_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(TRUE, format, arguments);
    va_end(arguments);
}

static void declare_thresholds(const Record *record)
{
    const GArray *percents = record && record->plan->thresholds ? record->plan->thresholds : method()->thresholds;
    for (guint i = 0; i < SLIDERS; i++)
        app.thresholds[i] = app.declared[i] = g_array_index(percents, int, MIN(i, percents->len - 1)) / 100.0;
    app.slider = SLIDERS / 2;
}

/* Two files, or results that differ in their software or hold a step, make a poor audit. */
static gboolean tells_of_changes(const Inputs *inputs)
{
    const Series *first = inputs->study->series->pdata[0];
    if (inputs->record || inputs->study->name || first->variant)
        return FALSE;
    FOR_EACH (Series, series, inputs->study->series)
        if (series->namesakes > 0)
            return TRUE;
    return g_strv_length(inputs->paths) == 2 ||
           block_step_find(inputs->study->series, METRIC_AUTO, PHASE_CONFIGURED).series;
}

void app_open(Inputs *inputs)
{
    tasks_finish(FALSE);
    for (int tab = 0; tab < TAB_COUNT; tab++)
        if (views[tab]->forget)
            views[tab]->forget();
    inputs_free(app.inputs);
    app.inputs = inputs;
    g_clear_pointer(&app.bisection, bisection_free);
    g_clear_pointer(&app.bisection_folder, g_free);
    app.generation++;
    app.lens = LENS_DEFAULT;
    app.selected = inputs ? inputs->study->series->pdata[0] : NULL;
    const Record *record = app_record();
    declare_thresholds(record);
    follow_begin();
    if (!inputs)
        return;
    if (record && record->plan->energy.on)
        app.lens.metric = METRIC_ENERGY;
    if (tells_of_changes(inputs)) {
        text_take(&app.message, NULL);
        app_go(TAB_CHANGES);
        return;
    }
    Tab usual = follow_running() ? TAB_LIVE : TAB_MATRIX;
    app_go(record ? tab_of_result(record->plan, usual) : usual);
    g_autoptr(GString) notes = g_string_new(NULL);
    FOR_EACH (char, note, inputs->study->notes)
        text_list_add(notes, " ", "%s", note);
    for (char **note = record ? record->plan->notes : NULL; note && *note && follow_running(); note++)
        text_list_add(notes, " ", "%s", *note);
    text_take(&app.message, NULL);
    if (notes->len)
        app_say("%s", notes->str);
}

gboolean app_names_bisection(const char *const *paths)
{
    return !paths[1] && store_is_bisection(paths[0]);
}

Inputs *app_read(const char *const *paths, ImportOptions options, GError **error)
{
    options.aggregates = paths[1] || g_file_test(paths[0], G_FILE_TEST_IS_DIR); /* for the Diff tab */
    return inputs_open(paths, &options, error);
}

typedef struct {
    GStrv paths;
    gboolean for_changes;
    Inputs *inputs;
    GError *error;
} Loading;

static void load(void *data)
{
    Loading *loading = data;
    loading->inputs = app_read((const char *const *)loading->paths, (ImportOptions){0}, &loading->error);
}

static void loaded(void *data)
{
    g_autofree Loading *loading = data;
    if (loading->inputs)
        app_open(loading->inputs);
    else
        app_complain("%s", loading->error->message);
    if (loading->inputs && loading->for_changes) {
        text_take(&app.message, NULL);
        app_go(TAB_CHANGES);
    }
    g_clear_error(&loading->error);
    g_strfreev(loading->paths);
}

static void start_loading(const char *const *paths, gboolean for_changes)
{
    app_say("Opening %s%s", paths[0], paths[1] ? " and the others…" : "…");
    task_start(load, loaded, g_memdup2(&(Loading){g_strdupv((char **)paths), for_changes, NULL, NULL}, sizeof(Loading)),
               FALSE);
}

static void open_bisection(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_canonicalize_filename(path, NULL);
    Bisection *bisection = findings_load(folder, &error);
    if (!bisection) {
        app_complain("%s", error->message);
        return;
    }
    app_open(NULL);
    app.bisection = bisection;
    app.bisection_folder = g_steal_pointer(&folder);
    follow_begin();
    text_take(&app.message, NULL);
    app_go(TAB_COMPARE);
}

void app_load(const char *const *paths)
{
    if (app_names_bisection(paths))
        open_bisection(paths[0]);
    else
        start_loading(paths, FALSE);
}

void app_load_changes(const char *const *paths)
{
    start_loading(paths, TRUE);
}

Question app_question(void)
{
    const Study *study = app.inputs->study;
    return (Question){{study, study->series, app.selected, app.lens, app.thresholds[app.slider]}, app.generation, 0, 0};
}

gboolean app_draw_empty(Rect area)
{
    if (app.bisection)
        draw_notice(area, "A bisection is open: press 6 to see it.\n\nThere, Enter opens the record of a step.");
    else if (!app.inputs)
        draw_notice(area,
                    "Nothing is open yet.\n\nPress 1 and then Enter to measure this machine, or 7 to open a record.\n"
                    "To see a worked claim first, run: noisefloor example");
    return !app.inputs;
}

void app_turn_rule(int steps)
{
    int count = 1;
    int current = -1;
    for (const Rule *rule = query_usual_rules; rule->kind != RULE_AUTO; rule++, count++)
        current = rule->kind == app.lens.rule.kind && rule->size == app.lens.rule.size ? count - 1 : current;
    app.lens.rule = query_usual_rules[wrapped(current + steps, count)];
}

void app_turn_phase(int steps)
{
    const GArray *skips = method()->skips;
    int current = 0;
    for (guint i = 0; i < skips->len; i++)
        current = g_array_index(skips, int, i) == app.lens.phase ? (int)i + 1 : current;
    int next = wrapped(current + steps, (int)skips->len + 1);
    app.lens.phase = next ? g_array_index(skips, int, next - 1) : PHASE_CONFIGURED;
}

void app_turn_metric(int steps)
{
    Metric metric = app.lens.metric == METRIC_AUTO ? metric_resolve(METRIC_AUTO, app.selected) : app.lens.metric;
    for (int tries = 0; tries < METRIC_COUNT; tries++) {
        metric = wrapped((int)metric + steps, METRIC_COUNT);
        gboolean is_kind_of_rate = metric_table[metric].is_rate && metric != METRIC_RATE; /* which stands for them */
        if (metric != METRIC_AUTO && !is_kind_of_rate && metric_available(metric, app.selected)) {
            app.lens.metric = metric;
            return;
        }
    }
}

void app_turn_series(int steps)
{
    GPtrArray *all = app.inputs->study->series;
    guint index = 0;
    g_ptr_array_find(all, app.selected, &index);
    app.selected = all->pdata[wrapped((int)index + steps, (int)all->len)];
}

/* In tenths of a percent. */
static long notch_above(long tenths)
{
    if (tenths < 100)
        return tenths < 10 ? 1 : 5;
    return tenths < 500 ? 10 : 50;
}

void app_slide(int steps)
{
    long tenths = lround(app.thresholds[app.slider] * 1000);
    for (int left = MIN(abs(steps), 200); left > 0; left--) {
        long from = tenths - (steps < 0);
        long notch = notch_above(from);
        tenths = CLAMP((from / notch + (steps > 0)) * notch, 1, 1000);
    }
    app.thresholds[app.slider] = (double)tenths / 1000;
}

char *app_describe_lens(const Lens *settled)
{
    Metric metric = app.lens.metric == METRIC_AUTO && settled ? settled->metric : app.lens.metric;
    Rule rule = app.lens.rule.kind == RULE_AUTO && settled ? settled->rule : app.lens.rule;
    ShortText phase = phase_phrase(app.lens.phase, app.selected->warmup ? NULL : app.selected);
    return g_strdup_printf("%s · %s · %s", metric_table[metric].phrase, phase.s,
                           rule.kind == RULE_AUTO ? "default rule" : rule_phrase(rule).s);
}
