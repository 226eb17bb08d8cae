#include "present/report.h"

#include "audit/block_step.h"
#include "base/each.h"
#include "model/facts.h"
#include "present/claim.h"
#include "present/figures.h"
#include "present/why_words.h"
#include "present/wording.h"

enum { MOST_CLAIMS = 24, MOST_SERIES_DRAWN = 8 };

static void add_claims(Document *report, const Query *query)
{
    g_autoptr(Claims) claims = claims_new();
    for (guint i = 0; i < MIN(query->series->len, MOST_CLAIMS); i++)
        claims_add_stated(claims, query->study, query->series->pdata[i], query_lens(query), query_threshold(query));
    document_add(report, PART_HEADING, "Claims");
    FOR_EACH (Part, part, claims->document->parts)
        document_add(report, part->kind, "%s", part->text);
    if (query->series->len > MOST_CLAIMS)
        document_add(report, PART_PARAGRAPH, "These are the first %d of %u; choose others with --scenario.",
                     MOST_CLAIMS, query->series->len);
}

static void add_figures(Document *report, const Query *query)
{
    Subject subject = {query->study, query->series, NULL, query_lens(query), query_threshold(query)};
    document_add(report, PART_HEADING, "Figures");
    gboolean has_opened_with_first = query->series->len > 1;
    for (const FigureKind *kind = study_figures + has_opened_with_first; kind->name; kind++)
        document_add_figure(report, kind->draw(&subject));
    for (guint i = 0; i < MIN(query->series->len, MOST_SERIES_DRAWN); i++) {
        subject.series = query->series->pdata[i];
        for (const FigureKind *kind = series_figures; kind->name; kind++) {
            Figure *figure = kind->draw(&subject);
            if (figure->style == FIGURE_BARS && figure->categories->len < 2)
                figure_free(figure);
            else
                document_add_figure(report, figure);
        }
    }
    if (query->series->len > MOST_SERIES_DRAWN)
        document_add(report, PART_PARAGRAPH,
                     "The first %d of %u measured conditions are drawn; choose others with --scenario.",
                     MOST_SERIES_DRAWN, query->series->len);
}

/* The matrix's rows with the least and the greatest floor; -1 if none has one. */
static void find_extremes(const Table *matrix, int *quietest, int *noisiest)
{
    guint column = table_find_column(matrix, "floor");
    *quietest = *noisiest = -1;
    for (guint row = 0; row < table_rows(matrix); row++) {
        double floor = table_cell(matrix, row, column)->number;
        if (isnan(floor))
            continue;
        if (*quietest < 0 || floor < table_cell(matrix, *quietest, column)->number)
            *quietest = (int)row;
        if (*noisiest < 0 || floor > table_cell(matrix, *noisiest, column)->number)
            *noisiest = (int)row;
    }
}

static const char *shown(const Table *matrix, int row, const char *column, ShortText *buffer)
{
    return table_show(matrix, row, table_find_column(matrix, column), buffer);
}

static char *audit_answer(const Table *matrix, int quietest, int noisiest)
{
    ShortText texts[4];
    if (table_rows(matrix) == 1) {
        const char *name = shown(matrix, 0, "scenario", &texts[0]);
        const char *verb =
            table_cell(matrix, 0, table_find_column(matrix, "median"))->unit == UNIT_NS ? "takes" : "gives";
        const char *median = shown(matrix, 0, "median", &texts[1]);
        if (noisiest < 0)
            return g_strdup_printf("%s %s %s; there are too few blocks to tell how runs differ.", name, verb, median);
        return g_strdup_printf("%s %s %s, and differences under %s may be noise.", name, verb, median,
                               shown(matrix, 0, "floor", &texts[2]));
    }
    if (noisiest < 0)
        return g_strdup("There are too few blocks to tell how runs differ.");
    if (quietest == noisiest)
        return g_strdup_printf("Differences under %s may be noise.", shown(matrix, noisiest, "floor", &texts[0]));
    return g_strdup_printf("Differences under %s may be noise, and for %s those under %s.",
                           shown(matrix, quietest, "floor", &texts[0]), shown(matrix, noisiest, "scenario", &texts[1]),
                           shown(matrix, noisiest, "floor", &texts[2]));
}

/* Only noisefloor's own records tell how long a run takes to start. */
static void add_good_news(Document *summary, const Query *query, const char *scenario)
{
    g_autoptr(GPtrArray) namesakes = g_ptr_array_new();
    FOR_EACH (Series, series, query->series)
        if (series->variant && g_str_equal(series->id.scenario, scenario))
            g_ptr_array_add(namesakes, series);
    if (namesakes->len == 0)
        return;
    double seconds = 0;
    double paired = why_pairs_resolve(why_noisiest(namesakes), &seconds);
    g_autofree char *news = why_good_news(paired, seconds);
    document_add(summary, PART_PARAGRAPH, "%s `noisefloor why` says more.", news);
}

static gboolean lies_between_inputs(BlockStep step)
{
    Block *const *blocks = step.series ? (Block *const *)step.series->blocks->pdata : NULL;
    return blocks && blocks[step.block]->input != blocks[step.block - 1]->input;
}

/* Between files it is most likely the software that has changed, and within one run the machine. */
static void add_step(Document *summary, const Query *query, BlockStep step)
{
    const Block *block = step.series->blocks->pdata[step.block];
    g_autofree char *label = series_label(step.series, query->study);
    ShortText others = step.others
                           ? format_short("; %u more %s one too", step.others, step.others == 1 ? "holds" : "hold")
                           : (ShortText){""};
    if (lies_between_inputs(step))
        document_add(summary, PART_LEAD,
                     "%s takes a step of %s at %s%s. That is a lasting change, and the figures below count it as "
                     "noise: see `noisefloor history`.",
                     label, format_value(UNIT_CHANGE, step.change).s, block->input, others.s);
    else
        document_add(summary, PART_PARAGRAPH, "The blocks of %s hold a step of %s at block %u%s.", label,
                     format_value(UNIT_CHANGE, step.change).s, step.block + 1, others.s);
}

Document *audit_summary(const Query *query)
{
    Document *summary = document_new("noisefloor audit");
    for (guint i = 0; i < query->series->len && query->metrics[0] == METRIC_ENERGY; i++) {
        g_autofree char *label = series_label(query->series->pdata[i], query->study);
        g_autofree char *energy = wording_energy(query->series->pdata[i]);
        if (energy)
            document_add(summary, PART_LEAD, "Energy of %s, %s", label, energy);
    }
    Table *matrix = audit_table(&summary_table, query);
    int quietest = 0;
    int noisiest = 0;
    find_extremes(matrix, &quietest, &noisiest);
    g_autofree char *answer = audit_answer(matrix, quietest, noisiest);
    BlockStep step = block_step_find(query->series, query->metrics[0], query->phase);
    if (lies_between_inputs(step))
        add_step(summary, query, step);
    else
        document_add(summary, PART_LEAD, "%s", answer);
    document_add_table(summary, matrix);
    if (step.series && !lies_between_inputs(step))
        add_step(summary, query, step);
    ShortText buffer;
    if (table_rows(matrix) > 0)
        add_good_news(summary, query, shown(matrix, MAX(noisiest, 0), "scenario", &buffer));
    return summary;
}

static Figure *opening_figure(const Query *query)
{
    Subject subject = {query->study, query->series, query->series->pdata[0], query_lens(query), query_threshold(query)};
    return query->series->len == 1 ? figure_block_medians(&subject) : study_figures[0].draw(&subject);
}

Document *audit_report(const Query *query, const TableKind *extra, const char *command)
{
    const TableKind *const usual[] = {&claims_table, &dispersion_table, &coverage_table};
    Document *report = audit_summary(query);
    if (query->series->len > 0)
        document_add_figure(report, opening_figure(query));
    add_claims(report, query);
    document_add(report, PART_HEADING, "Tables");
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        document_add_table(report, audit_table(usual[i], query));
        extra = extra == usual[i] ? NULL : extra;
    }
    if (!extra && query->series->len && metric_available(METRIC_ENERGY, query->series->pdata[0]))
        extra = &energy_table;
    if (extra && extra != &matrix_table)
        document_add_table(report, audit_table(extra, query));
    add_figures(report, query);
    document_add(report, PART_HEADING, "Context");
    FOR_EACH (char, description, query->study->descriptions)
        document_add(report, PART_PARAGRAPH, "%s", description);
    FOR_EACH (char, note, query->study->notes)
        document_add(report, PART_PARAGRAPH, "%s", note);
    document_add(report, PART_HEADING, "To reproduce this report");
    document_add(report, PART_CODE, "%s", command);
    return report;
}
