#include "app.h"
#include "base/text.h"
#include "model/facts.h"
#include "present/worked.h"
#include "widgets/chart.h"
#include "widgets/draw.h"
#include "widgets/zones.h"

enum { FIRST_DRAWS = 20, MOST_DRAWS = 81920, LEAST_PICTURE = 5, WIDEST_TEXT = 110 };

static void *work_step(const Question *question)
{
    return worked_step(&question->subject, question->index, question->draws);
}

static struct {
    int step, first_line;
    size_t draws;
    Memo memo;
} state = {.draws = FIRST_DRAWS, .memo = {work_step, .free = (GDestroyNotify)step_free}};

static void draw_steps(Rect area)
{
    for (int step = 0; step < WORKED_STEPS; step++) {
        Rect line = cut_top(&area, 1);
        cut_top(&area, 1);
        zones_add(line, (Command){ACTION_PICK, step, 0});
        Style style = step < state.step ? STYLE_PLAIN : STYLE_FAINT;
        if (step == state.step)
            style = STYLE_SELECTED;
        draw_cell(&line, -2, style, format_count(step + 1).s);
        draw_cell(&line, line.width, style, worked_title(step));
    }
}

static void draw_heading(Rect *area, const Step *step)
{
    Rect line = rect_inset(cut_top(area, 1), 1, 0);
    Rect dots = cut_right(&line, WORKED_STEPS);
    for (int i = 0; i < WORKED_STEPS; i++)
        zones_add(draw_run(&dots, i <= state.step ? STYLE_ACCENT : STYLE_FAINT, i <= state.step ? "●" : "·"),
                  (Command){ACTION_PICK, i, 0});
    g_autofree char *label = series_label(app.selected, app.inputs->study);
    g_autofree char *fitted = text_fit(label, line.width - 32);
    draw_run(&line, STYLE_PLAIN, "Claim: a difference of ");
    draw_run(&line, STYLE_KEY, "%s", format_percent(app.thresholds[app.slider]).s);
    draw_run(&line, STYLE_PLAIN, " in %s", fitted);
    g_autofree char *lens = app_describe_lens(step ? &step->lens : NULL);
    line = rect_inset(cut_top(area, 1), 1, 0);
    draw_run(&line, STYLE_ACCENT, "%s", lens);
    draw_run(&line, STYLE_FAINT, " · %s%s%s", app.selected->id.context, *app.selected->id.condition ? " · " : "",
             app.selected->id.condition);
}

static void draw(Rect area)
{
    if (app_draw_empty(area))
        return;
    Question question = app_question();
    question.index = state.step;
    question.draws = state.step == WORKED_DRAWING_STEP ? state.draws : 1;
    const Step *step = memo_get(&state.memo, &question);
    draw_heading(&area, step);
    if (area.width >= 150)
        draw_steps(draw_box(cut_left(&area, 58), STYLE_BOLD, "Steps"));
    if (!step)
        return;
    int shown = state.memo.answered.index;
    gboolean labelled = shown == WORKED_LABEL_STEP;
    Rect inside = labelled ? draw_box(area, support_style(step->support), "%d/%d  %s: %s %s", shown + 1, WORKED_STEPS,
                                      worked_title(shown), support_symbol(step->support), support_names[step->support])
                           : draw_box(area, STYLE_BOLD, "%d/%d  %s", shown + 1, WORKED_STEPS, worked_title(shown));
    g_autofree char *text =
        g_strconcat(step->text, shown == WORKED_DRAWING_STEP ? "\nPress Space to draw more." : NULL, NULL);
    int width = MIN(inside.width, WIDEST_TEXT);
    int room = MAX(inside.height - paragraph_height(text, width) - 1, labelled ? 3 : LEAST_PICTURE);
    int wanted = MIN(chart_height(step->figure) - 1, 28);
    if (!figure_is_empty(step->figure)) {
        chart_draw(cut_top(&inside, MIN(room, wanted)), step->figure, NULL);
        cut_top(&inside, 1);
    }
    draw_scrolled(cut_left(&inside, width), text, &state.first_line);
}

static void go_to(int step)
{
    state.step = CLAMP(step, 0, WORKED_STEPS - 1);
    state.first_line = 0;
    state.draws = FIRST_DRAWS;
}

static void act(Command command)
{
    switch (command.action) {
    case ACTION_SIDEWAYS: go_to(state.step + command.value); break;
    case ACTION_PICK: go_to(command.value); break;
    case ACTION_PAGE: state.first_line = MAX(state.first_line + 5 * command.value, 0); break;
    case ACTION_BACK: app_go(TAB_MATRIX); break;
    case ACTION_VERTICAL:
        if (abs(command.value) == FAR)
            go_to(command.value);
        else
            app_slide(-command.value);
        break;
    case ACTION_TOGGLE:
        if (state.step == WORKED_DRAWING_STEP)
            state.draws = MIN(2 * state.draws, MOST_DRAWS);
        else
            go_to(state.step + 1);
        break;
    default: break;
    }
}

static void forget(void)
{
    memo_clear(&state.memo);
    go_to(0);
}

const View claim_view = {
    "Claim",
    draw,
    act,
    forget,
    .glossary =
        "block\tOne process's observations.\n"
        "execution\tA few blocks in a row, as one run of a benchmark script would make.\n"
        "phase\tWhich observations of each block count.\n"
        "window\tSome observations in a row, within one block.\n"
        "rule\tHow a window becomes the one number that you would report.\n"
        "D\tThe gap between two numbers, as a share of their average.\n"
        "tau\tThe difference that is claimed.\n"
        "q\tHow often D is more than tau when nothing has changed. It describes this record; it is not a p-value.\n"
        "se\tHow much q might move with other blocks.\n"
        "noise floor\tThe smallest difference that identical runs seldom exceed.\n"
        "CV\tThe standard deviation as a share of the mean.\n"
        "n_obs, n_req\tThe observations in one execution, and those that detecting tau would take.\n"
        "mdd\tThe smallest difference that n_obs would detect, if they were independent. Go by the noise floor.",
};
