#include "app.h"
#include "base/text.h"
#include "follow.h"
#include "plan/preset.h"
#include "present/risks.h"
#include "present/why_report.h"
#include "present/why_words.h"
#include "views/choices.h"
#include "views/status.h"
#include "widgets/dialog.h"
#include "widgets/draw.h"

enum { WIDEST = 130, SIDE_BY_SIDE = 160, PHRASE_WIDTH = 44, REMEDY_WIDTH = 30 };

/* The first asks what can be resolved at all. */
static const double differences[] = {NAN, 0.2, 0.1, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002};

static void *work_out(const Question *question)
{
    Why *why = why_new(question->subject.series, app_record());
    if (!question->index) /* not while a run would be disturbed */
        why_look_back(why, question->subject.series, app_record());
    return why;
}

static struct {
    int difference, first_line;
    char *options; /* as they were typed, or NULL */
    Memo memo;
} state = {.memo = {work_out, .free = (GDestroyNotify)why_free}};

static const Why *current(void)
{
    if (!app.inputs)
        return NULL;
    Question question = {
        .subject = {app.inputs->study, .series = app.selected}, app.generation, .index = follow_running()};
    return memo_get(&state.memo, &question);
}

static void draw_sources(Rect area, const Table *sources)
{
    area = draw_box(area, STYLE_BOLD, "Where the noise comes from");
    if (table_rows(sources) == 0)
        draw_line(&area, STYLE_FAINT, "There are too few runs to tell, or they do not differ.");
    for (guint i = 0; i < table_rows(sources) && area.height > 0; i++) {
        double share = table_cell(sources, i, 1)->number;
        Rect line = cut_top(&area, 1);
        draw_cell(&line, MAX(PHRASE_WIDTH, line.width / 2), i == 0 ? STYLE_BOLD : STYLE_PLAIN,
                  table_cell(sources, i, 0)->text);
        draw_cell(&line, -4, STYLE_PLAIN, format_value(UNIT_WHOLE_SHARE, share).s);
        draw_fill(cut_left(&line, (int)ceil(share * line.width)), i == 0 ? STYLE_WARNING : STYLE_ACCENT, "█");
    }
}

static int remedies_height(const Why *why)
{
    int height = 0;
    for (guint i = 0; i < why->remedies->len; i++)
        height += g_array_index(why->remedies, Tried, i).chosen;
    return MAX(height, 1);
}

static void draw_remedies(Rect area, const Why *why)
{
    area = draw_box(area, STYLE_BOLD, "What helps: how much less noise, and its interval");
    if (why->remedies->len == 0)
        draw_line(&area, STYLE_FAINT, "There are too few runs to tell.");
    for (guint i = 0; i < why->remedies->len && area.height > 0; i++) {
        const Tried *tried = &g_array_index(why->remedies, Tried, i);
        if (!tried->chosen)
            continue;
        Rect line = cut_top(&area, 1);
        Style style = tried->helps ? STYLE_GOOD : STYLE_PLAIN;
        draw_cell(&line, REMEDY_WIDTH, style, tried->phrase.s);
        draw_cell(&line, -7, style, format_value(UNIT_WHOLE_SHARE, tried->gain.gain).s);
        draw_cell(&line, -18, STYLE_FAINT, why_remedy_interval(tried).s);
        draw_run(&line, tried->helps ? STYLE_GOOD : STYLE_FAINT, " %s%s", tried->helps ? "✓ " : "",
                 why_remedy_verdict(tried).s);
    }
}

static void draw(Rect area)
{
    if (!app.inputs) {
        draw_notice(area, "What can this machine resolve, why is it noisy, and what helps?\n\n"
                          "Press Enter to find out, in 30 s; or c, to ask it of your own command.");
        return;
    }
    const Record *record = app_record();
    if (record && (follow_running() || record_state(record)->state != EVENT_FINISHED))
        status_draw(&area, record);
    const Why *why = current();
    if (!why)
        return;
    gboolean wide = area.width >= SIDE_BY_SIDE;
    area.width = wide ? area.width : MIN(area.width, WIDEST);
    g_autofree char *answer = why_answer(why, differences[state.difference]);
    g_autofree char *earlier = why_earlier(why);
    g_autofree char *closing = why_advice(why, app.inputs->words, "Press w to keep what helps as a context.",
                                          "Press Enter to measure it anew, and try pinning, priority and addresses.");
    Rect top = rect_inset(cut_top(&area, paragraph_height(answer, area.width - 2) + (*earlier != 0)), 1, 0);
    draw_paragraph(&top, STYLE_KEY, answer);
    draw_paragraph(&top, STYLE_PLAIN, earlier);
    g_autoptr(Table) sources = why_sources_table(why);
    int sources_height = MAX((int)table_rows(sources), 1);
    if (wide) {
        Rect both = cut_top(&area, MAX(sources_height, remedies_height(why)) + 2);
        draw_sources(cut_left(&both, both.width * 11 / 20), sources);
        draw_remedies(both, why);
    } else {
        int room = area.height - (remedies_height(why) + 2) - MIN(paragraph_height(closing, area.width - 2), 3);
        draw_sources(cut_top(&area, MIN(sources_height + 2, MAX(room, 5))), sources);
        draw_remedies(cut_top(&area, remedies_height(why) + 2), why);
    }
    draw_scrolled(rect_inset(area, 1, 0), closing, &state.first_line);
}

/* NULL, with a complaint, if they are wrong. */
static Request *request_of_options(void)
{
    g_autoptr(GError) error = NULL;
    Request *request = app.read_options(FOR_WHY, text_or(state.options, ""), &error);
    if (!request)
        app_complain("%s", error->message);
    return request;
}

static void take_options(const char *text)
{
    text_take(&state.options, g_strdup(text));
    g_autoptr(Request) request = request_of_options();
    if (request && *text)
        app_say("Enter and c now measure with %s", text);
}

static void measure_typed(const char *text)
{
    Request *request = request_of_options();
    if (!request)
        return;
    request->preset = g_strdup("why");
    if (*text)
        request_add(request, NULL, text, NULL);
    follow_start(request);
}

/* A survey of the selected scenario, where and as its record ran it; NULL if no record is open. */
static Plan *plan_for_selected(void)
{
    const Record *record = app_record();
    if (!record || plan_compares(record->plan))
        return NULL;
    const Plan *recorded = record->plan;
    const Scenario *scenario = plan_surveys(recorded) ? recorded->scenarios->pdata[0]
                                                      : item_find(recorded->scenarios, app.selected->given.scenario);
    const Context *context = item_find(recorded->contexts, app.selected->given.context);
    Plan *plan = scenario && context ? plan_load("why", NULL) : NULL;
    if (!plan)
        return NULL;
    Scenario *copy = item_copy(&scenario_kind, scenario);
    copy->threads = app.selected->id.threads;
    g_ptr_array_add(plan->scenarios, copy);
    g_ptr_array_remove_range(plan->scenarios, 0, plan->scenarios->len - 1);
    g_ptr_array_set_size(plan->contexts, 0);
    g_ptr_array_add(plan->contexts, item_copy(&context_kind, context));
    text_take(&plan->folder, g_strdup(recorded->folder));
    plan->shrink = FALSE;
    return plan;
}

static void measure_selected(const char *answer)
{
    Request *request = *answer == 'y' ? request_of_options() : NULL;
    if (!request)
        return;
    request->base = plan_for_selected();
    request->preset = request->base ? NULL : g_strdup("why");
    follow_start(request);
}

static void ask_to_measure(void)
{
    g_autoptr(Plan) plan = plan_for_selected();
    g_autofree char *risks = plan ? plan_risks(plan) : NULL;
    if (risks && *risks)
        dialog_ask("Measuring will run", risks, "y measure   n no", "yn", measure_selected);
    else
        measure_selected("y");
}

static void save(const char *name)
{
    const Why *why = current();
    g_autoptr(GError) error = NULL;
    g_autofree char *path = why ? remedies_save(why->remedies, app_record(), name, &error) : NULL;
    if (error) {
        app_complain("%s", error->message);
    } else if (path) {
        choices_reload_items();
        app_say("Saved the context %s. Setup and Compare offer it, and --context takes it.", name);
    }
}

static void act(Command command)
{
    const Why *why = current();
    switch (command.action) {
    case ACTION_ENTER: ask_to_measure(); break;
    case ACTION_TYPE:
        dialog_prompt("Why is it noisy?",
                      "A command, as in a shell, or a Python file; nothing, for the machine as a whole.", NULL,
                      measure_typed);
        break;
    case ACTION_OPTIONS:
        dialog_prompt("Options", "Type options of `noisefloor why`, such as: --prepare 'make clean' --max-time 60",
                      state.options, take_options);
        break;
    case ACTION_SIDEWAYS:
        state.difference = wrapped(state.difference + command.value, G_N_ELEMENTS(differences));
        break;
    case ACTION_VERTICAL: state.first_line = CLAMP(state.first_line + command.value, 0, FAR); break;
    case ACTION_SAVE:
        if (why && remedies_can_be_saved(why->remedies))
            dialog_prompt("Keep as a context", "Name it.", "quiet", save);
        else
            app_say("Nothing that a context can keep was shown to help.");
        break;
    default: break;
    }
}

static void forget(void)
{
    memo_clear(&state.memo);
    state.first_line = 0;
}

static void close_view(void)
{
    g_clear_pointer(&state.options, g_free);
}

const View why_view = {
    "Why",
    draw,
    act,
    forget,
    close_view,
    .glossary =
        "separate runs\tMeasure one version, then the other. What that resolves is the noise floor.\n"
        "pairs\tRun both versions in turn, many times, as Compare does. Slow spells then fall on both. The figure is "
        "the "
        "least difference that it would find nine times in ten.\n"
        "duet\tRun both versions at once on one CPU, as `compare --duet` does, and compare their CPU times.\n"
        "share\tHow much of the differences between identical runs each source accounts for.\n"
        "waiting\tThe work was ready to run, but the programs that are named had the CPU.\n"
        "steal\tThe hypervisor gave this machine's CPU to another guest.\n"
        "processes\tEach new process keeps a speed of its own, as when its memory lies differently.\n"
        "the CPU itself\tThe same work took more CPU time, as when other programs or guests share its caches or core.\n"
        "less noise\tHow much closer two runs lie on average with the remedy. The runs took turns with plain ones.\n"
        "helps\tThe whole interval shows a gain, allowing for all the remedies that were tried.",
};
