#include "present/report.h"

#include "base/each.h"
#include "present/claim.h"
#include "present/figures.h"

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
    for (const FigureKind *kind = study_figures; kind->name; kind++)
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

Document *audit_report(const Query *query, const TableKind *extra, const char *command)
{
    const TableKind *const usual[] = {&claims_table, &dispersion_table, &coverage_table};
    Document *report = document_new("noisefloor audit");
    add_claims(report, query);
    document_add(report, PART_HEADING, "Matrix");
    document_add_table(report, audit_table(&matrix_table, query));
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
