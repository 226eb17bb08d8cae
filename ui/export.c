/* The `e` key: a report of what is open, as the command line would write it. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "app.h"
#include "present/bisection_report.h"
#include "present/comparison_report.h"
#include "present/report.h"
#include "present/why_report.h"
#include "views/changes.h"

typedef struct {
    const Inputs *inputs;
    Query *query;      /* for an audit */
    const Series *why; /* for the Why tab; and with none of these, it is a comparison */
    gboolean changes;  /* for the Diff tab */
    Document *report;  /* of a bisection, which takes no time to make */
    char *path;
    GError *error;
} Export;

static Document *audit_document(const Export *export)
{
    const Query *query = export->query;
    Lens lens = query_lens(query);
    g_autoptr(GString) command = g_string_new(NULL);
    g_string_printf(command, "noisefloor audit %s --format html --threshold ", export->inputs->words);
    for (guint i = 0; i < query->threshold_count; i++)
        g_string_append_printf(command, "%s%g", i ? "," : "", query->thresholds[i] * 100);
    if (lens.metric != METRIC_AUTO)
        g_string_append_printf(command, " --metric %s", metric_table[lens.metric].name);
    if (lens.rule.kind != RULE_AUTO)
        g_string_append_printf(command, " --rule %s", rule_name(lens.rule).s);
    if (lens.phase != PHASE_CONFIGURED)
        g_string_append_printf(command, " --skip %d", lens.phase);
    return audit_report(query, NULL, command->str);
}

static Document *comparison_document(const Export *export)
{
    g_autoptr(Comparison) comparison = comparison_of_record(export->inputs->record);
    g_autofree char *command = g_strdup_printf("noisefloor compare --from %s --format html", export->inputs->words);
    return comparison_report(comparison, command);
}

static Document *document_of(const Export *export)
{
    if (export->report)
        return export->report;
    if (export->changes)
        return changes_report(export->inputs);
    if (!export->why)
        return export->query ? audit_document(export) : comparison_document(export);
    g_autoptr(Why) why = why_new(export->why, export->inputs->record);
    why_look_back(why, export->why, export->inputs->record);
    return why_report(why, NAN, export->inputs->words);
}

/* Claims a name that no file has, so that no earlier report is lost. */
static char *claim_name(void)
{
    for (int number = 1;; number++) {
        g_autofree char *path =
            number > 1 ? g_strdup_printf("noisefloor-report-%d.html", number) : g_strdup("noisefloor-report.html");
        int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0)
            close(file);
        if (file >= 0 || errno != EEXIST)
            return g_steal_pointer(&path);
    }
}

static void write_report(void *data)
{
    Export *export = data;
    g_autoptr(Document) report = document_of(export);
    g_autoptr(GString) page = g_string_new(NULL);
    write_html(page, report);
    export->path = claim_name();
    g_file_set_contents(export->path, page->str, (gssize)page->len, &export->error);
}

static void report_written(void *data)
{
    g_autofree Export *export = data;
    g_autofree char *absolute = g_canonicalize_filename(export->path, NULL);
    if (export->error)
        app_complain("%s", export->error->message);
    else
        app_say("Wrote %s", absolute);
    g_clear_error(&export->error);
    query_free(export->query);
    g_free(export->path);
}

void app_export(void)
{
    Export export = {app.inputs, .why = app.tab == TAB_WHY ? app.selected : NULL, .changes = app.tab == TAB_CHANGES};
    if (app_shows_bisection())
        export.report = bisection_report(app.bisection, TRUE);
    else if (!export.why && !export.changes &&
             (app.tab != TAB_COMPARE || !app_record() || !plan_compares(app_record()->plan))) {
        Query *query = export.query = query_new(app.inputs->study, NULL);
        query->metrics[0] = app.lens.metric;
        query->rules[0] = app.lens.rule;
        query->phase = app.lens.phase;
        query->threshold_count = SLIDERS;
        memcpy(query->thresholds, app.thresholds, sizeof app.thresholds);
    }
    app_say("Writing a report…");
    task_start(write_report, report_written, g_memdup2(&export, sizeof export), TRUE);
}
