#include "present/comparison_figures.h"

#include "base/text.h"

enum { MOST_POINTS = 2000, MOST_INTERVALS = 200 };

static Figure *framed(FigureStyle style, const Comparison *comparison, const Pair *pair, const char *what)
{
    Figure *figure = figure_new(style, "%s%s%s against %s: %s", text_or(pair->group, ""), pair->group ? ": " : "",
                                pair->labels[1], pair->labels[0], what);
    figure->y_unit = comparison->difference_unit;
    figure->x_label = "round";
    figure->y_marks[0] = -pair->margin;
    figure->y_marks[1] = pair->margin;
    figure_caption(figure, "%s",
                   pair->margin > 0 ? "The guide lines are the margin, on either side of no difference."
                                    : "The guide line is no difference.");
    return figure;
}

Figure *comparison_differences(const Comparison *comparison, const Pair *pair)
{
    Figure *figure = framed(FIGURE_POINTS, comparison, pair, "the difference in each round");
    Trace *traces[] = {figure_trace(figure, "began second"), figure_trace(figure, "began first")};
    for (guint i = 0; i < pair->kept->len; i += pair->kept->len / MOST_POINTS + 1) {
        guint round = g_array_index(pair->kept, guint, i);
        gboolean first = rounds_run(pair->rounds, round, pair->variant)->block->position <
                         rounds_run(pair->rounds, round, pair->baseline)->block->position;
        trace_add(traces[first], i + 1, g_array_index(pair->differences, double, i));
    }
    return figure;
}

Figure *comparison_narrowing(const Comparison *comparison, const Pair *pair)
{
    Figure *figure = framed(FIGURE_LINES, comparison, pair, "the interval as it closed in");
    Trace *traces[] = {figure_trace(figure, "median"), figure_trace(figure, "high"), figure_trace(figure, "low")};
    g_auto(Sequence) sequence;
    sequence_init(&sequence);
    guint count = comparison->design->open_ended ? pair->differences->len : 0;
    for (guint i = 0; i < count; i++) {
        sequence_add(&sequence, 1, 1 + g_array_index(pair->differences, double, i));
        if ((count - 1 - i) % (count / MOST_INTERVALS + 1))
            continue;
        Evidence evidence = sequence_evidence(&sequence, &comparison->rule);
        trace_add(traces[0], i + 1, evidence.median);
        trace_add(traces[1], i + 1, evidence.high);
        trace_add(traces[2], i + 1, evidence.low);
    }
    const Evidence *last = &pair->evidence;
    if (last->k == 0)
        return figure;
    double reach = 2 * (last->high - last->low) + pair->margin / 2;
    figure->y_least = fmax(fmin(last->low, -pair->margin) - reach, -1);
    figure->y_most = fmax(last->high, pair->margin) + reach;
    return figure;
}
