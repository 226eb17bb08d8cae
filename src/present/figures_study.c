/* Figures over all the series: the paper's, by role. */
#include "audit/groups.h"
#include "base/each.h"
#include "base/text.h"
#include "plan/method.h"
#include "present/figures.h"

enum { MOST_ROLES = 200 };

/* The series of each role and condition, as far as a figure can hold them. It says so in its title if it cannot. */
static GPtrArray *roles_for(Figure *figure, const Subject *subject)
{
    GPtrArray *groups = groups_by(subject->all, group_by_role);
    if (groups->len > MOST_ROLES) {
        text_take(&figure->title, g_strdup_printf("%s: the first %d of %s", figure->title, MOST_ROLES,
                                                  format_counted(groups->len, "role").s));
        g_ptr_array_set_size(groups, MOST_ROLES);
    }
    return groups;
}

static char *role_label(const Subject *subject, const GPtrArray *group)
{
    const Series *first = group->pdata[0];
    return g_strjoin(", ", first->role, subject->study->conditions_differ ? first->id.condition : NULL, NULL);
}

static Figure *cv_by_role(const Subject *subject)
{
    static const Metric metrics[] = {METRIC_WALL, METRIC_CPU, METRIC_RATE, METRIC_ENERGY};
    Figure *figure = figure_new(FIGURE_BARS, "CV by role and metric");
    figure->y_unit = UNIT_SHARE;
    figure_caption(figure,
                   "The standard deviation as a share of the mean; the median of each role; %s. Turning a time "
                   "into a rate carries its noise along.",
                   phase_phrase(subject->lens.phase, NULL).s);
    g_autoptr(GPtrArray) groups = roles_for(figure, subject);
    FOR_EACH (GPtrArray, group, groups) {
        g_autofree char *label = role_label(subject, group);
        for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++)
            figure_bar(figure, label, metric_table[metrics[i]].name,
                       group_summary(group, statistic_cv, (Lens){metrics[i], subject->lens.phase, {0}}, NAN).median);
    }
    return figure;
}

static Figure *cv_by_context(const Subject *subject)
{
    Figure *figure = figure_new(FIGURE_BARS, "CV by context");
    figure->y_unit = UNIT_SHARE;
    figure_caption(figure, "The median CV of %s for each role in each context. Contexts are never pooled.",
                   metric_table[subject->lens.metric].phrase);
    g_autoptr(GPtrArray) groups = roles_for(figure, subject);
    FOR_EACH (GPtrArray, group, groups) {
        g_autofree char *label = role_label(subject, group);
        g_autoptr(GPtrArray) contexts = groups_by(group, group_by_context);
        FOR_EACH (GPtrArray, context, contexts)
            figure_bar(figure, label, ((const Series *)context->pdata[0])->id.context,
                       group_summary(context, statistic_cv, subject->lens, NAN).median);
    }
    return figure;
}

static Figure *cv_by_exclusion(const Subject *subject)
{
    Figure *figure = figure_new(FIGURE_LINES, "CV against warm-up exclusion");
    figure->y_unit = UNIT_SHARE;
    figure->from_zero = TRUE;
    figure->x_label = "observations left out of each block";
    figure_caption(figure,
                   "The median CV of %s for each role. A steep first step means that the first observations "
                   "are not like the rest.",
                   metric_table[subject->lens.metric].phrase);
    g_autoptr(GPtrArray) groups = roles_for(figure, subject);
    FOR_EACH (GPtrArray, group, groups) {
        g_autofree char *label = role_label(subject, group);
        Trace *trace = figure_trace(figure, label);
        for (guint i = 0; i < method()->skips->len; i++) {
            int skip = g_array_index(method()->skips, int, i);
            trace_add(trace, skip,
                      group_summary(group, statistic_cv, (Lens){subject->lens.metric, skip, {0}}, NAN).median);
        }
    }
    return figure;
}

static Figure *n_req_by_phase(const Subject *subject)
{
    Figure *figure =
        figure_new(FIGURE_BARS, "n_req by phase, for a difference of %s", format_percent(subject->threshold).s);
    figure->y_unit = UNIT_COUNT;
    figure_caption(figure, "The independent observations a side that would detect it; the median of each role.");
    g_autoptr(GPtrArray) groups = roles_for(figure, subject);
    FOR_EACH (GPtrArray, group, groups) {
        g_autofree char *label = role_label(subject, group);
        for (int phase = 0; phase >= PHASE_CONFIGURED; phase--)
            figure_bar(
                figure, label, phase_name(phase).s,
                group_summary(group, statistic_n_req, (Lens){subject->lens.metric, phase, {0}}, subject->threshold)
                    .median);
    }
    return figure;
}

const FigureKind study_figures[] = {
    {"CV by role", cv_by_role, FALSE},
    {"CV by context", cv_by_context, FALSE},
    {"CV by warm-up", cv_by_exclusion, FALSE},
    {"n_req by phase", n_req_by_phase, FALSE},
    {0},
};
