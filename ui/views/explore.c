#include "app.h"
#include "base/text.h"
#include "widgets/chart.h"
#include "widgets/draw.h"
#include "widgets/zones.h"

static int count_of(const FigureKind *kinds)
{
    int count = 0;
    while (kinds[count].name)
        count++;
    return count;
}

static const FigureKind *kind_at(int index)
{
    int of_study = count_of(study_figures);
    return index < of_study ? &study_figures[index] : &series_figures[index - of_study];
}

static void *draw_figure(const Question *question)
{
    return kind_at(question->index)->draw(&question->subject);
}

static struct {
    int figure, first_bar;
    Memo memo;
} state = {.memo = {draw_figure, .free = (GDestroyNotify)figure_free}};

static void draw_list(Rect area)
{
    int of_study = count_of(study_figures);
    for (int i = 0; i < of_study + count_of(series_figures); i++) {
        if (i == 0 || i == of_study) {
            cut_top(&area, i > 0);
            draw_line(&area, STYLE_FAINT, "%s", i ? "This scenario" : "All scenarios");
        }
        Rect line = cut_top(&area, 1);
        zones_add(line, (Command){ACTION_PICK, i, 0});
        draw_cell(&line, line.width, i == state.figure ? STYLE_SELECTED : STYLE_PLAIN, kind_at(i)->name);
    }
}

static void draw(Rect area)
{
    if (app_draw_empty(area))
        return;
    Question question = app_question();
    question.index = state.figure;
    if (!kind_at(state.figure)->of_one_series)
        question.subject.series = NULL;
    const Figure *figure = memo_get(&state.memo, &question);
    g_autofree char *lens = app_describe_lens(NULL);
    Rect line = rect_inset(cut_top(&area, 1), 1, 0);
    if (figure && figure->subject)
        draw_run(&line, STYLE_BOLD, "%s  ", figure->subject);
    draw_run(&line, STYLE_ACCENT, "%s · at %s", lens, format_percent(app.thresholds[app.slider]).s);
    draw_list(draw_box(cut_left(&area, 21), STYLE_BOLD, "Figures"));
    Rect inside = draw_box(area, STYLE_BOLD, "%s", figure ? figure->title : "Working…");
    if (!figure)
        return;
    const char *caption = text_or(figure->caption, "");
    Rect words = cut_bottom(&inside, inside.height > 10 ? paragraph_height(caption, inside.width) : 0);
    draw_paragraph(&words, STYLE_FAINT, caption);
    chart_draw(inside, figure, &state.first_bar);
}

static void act(Command command)
{
    int last = count_of(study_figures) + count_of(series_figures) - 1;
    if (command.action == ACTION_VERTICAL || command.action == ACTION_PICK) {
        state.figure = CLAMP(command.value + (command.action == ACTION_PICK ? 0 : state.figure), 0, last);
        state.first_bar = 0;
    } else if (command.action == ACTION_PAGE) {
        state.first_bar = MAX(state.first_bar + 10 * command.value, 0);
    } else if (command.action == ACTION_NEXT) {
        app.slider = wrapped(app.slider + command.value, SLIDERS);
    }
}

static void forget(void)
{
    memo_clear(&state.memo);
}

const View explore_view = {
    "Explore",
    draw,
    act,
    forget,
    .glossary =
        "CV\tThe standard deviation as a share of the mean.\n"
        "role\tA kind of work, such as matrix products. Its number is the median over its measured conditions.\n"
        "n_req\tThe independent observations a side that would detect the threshold.\n"
        "exceedance\tHow often two runs of the same thing differ by more than a threshold.\n"
        "pairings\tWhich two runs: any two blocks, neighbours, two of one execution, or a random split that ignores "
        "blocks.\n"
        "lag-1\tHow much each observation resembles the one before, from -1 to +1.\n"
        "trend\tKendall's tau: whether a block's observations rise (+) or fall (-) as it goes.\n"
        "rho\tWhether slow observations come with high (+) or low (-) values of something else.\n"
        "▲ ▶\tA value far beyond the rest, drawn at the edge so that it does not flatten them.",
};
