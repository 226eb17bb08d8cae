/* libFuzzer harnesses, chosen by NOISEFLOOR_FUZZ: import, saved, yaml, record, findings or reply. `make fuzz` runs
 * them. What a reader accepts goes on through the audit, so that it is tried on whatever can reach it. */
#include <glib/gstdio.h>
#include <gsl/gsl_errno.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/text.h"
#include "conduct/findings.h"
#include "import/histories.h"
#include "import/inputs.h"
#include "plan/catalog.h"
#include "plan/method.h"
#include "plan/resolve.h"
#include "present/bisection_report.h"
#include "present/comparison_report.h"
#include "present/diff_report.h"
#include "present/history_report.h"
#include "present/tables.h"
#include "present/why_report.h"
#include "runner/reply.h"
#include "runner/stream.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Takes DOCUMENT, whose text must be safe for a terminal. */
static void show(Document *document)
{
    g_autoptr(GString) out = g_string_new(NULL);
    write_text(out, document, (TextStyle){.width = 40});
    document_free(document);
    if (strchr(out->str, '\033') || !g_utf8_validate(out->str, -1, NULL))
        abort();
}

static void audit(const Study *study)
{
    g_autoptr(Query) query = query_new(study, NULL);
    g_ptr_array_set_size(query->series, 1);
    const TableKind *const kinds[] = {&claims_table, &coverage_table, &ordering_table};
    Document *document = document_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        document_add_table(document, audit_table(kinds[i], query));
    show(document);
}

/* Returns its path. */
static char *write_scratch(const char *name, const char *text)
{
    char *path = g_build_filename(g_getenv("NOISEFLOOR_FUZZ_FOLDER"), name, NULL);
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    return path;
}

static void fuzz_import(const char *text, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Study) study = import_text("/nonexistent/input", text, size, &(ImportOptions){0}, &error);
    if (!study == !error)
        abort();
    if (study)
        audit(study);
}

static void fuzz_yaml(const char *text, size_t size)
{
    g_autoptr(Node) node = node_parse(text, size, NULL, NULL);
    g_autoptr(GPtrArray) scenarios = item_list_new(&scenario_kind);
    if (node)
        catalog_define(&scenario_kind, node, "name", scenarios, NULL);
    g_autoptr(Plan) plan = node ? plan_from_node(node, NULL) : NULL;
    if (!plan || !plan_resolve(plan, NULL))
        return;
    g_autoptr(Plan) copy = plan_copy(plan);
    if (!copy)
        abort();
}

/* The input is the record's four files, with form feeds between them. */
static void fuzz_record(const char *text, size_t size)
{
    (void)size;
    static const char *const names[] = {"manifest.yaml", "attempts.csv", "blocks.csv", "events.csv"};
    const char *folder = g_getenv("NOISEFLOOR_FUZZ_FOLDER");
    g_auto(GStrv) files = g_strsplit(text, "\f", G_N_ELEMENTS(names));
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        g_free(write_scratch(names[i], i < g_strv_length(files) ? files[i] : ""));
    g_autoptr(Inputs) inputs = inputs_open((const char *[]){folder, NULL}, NULL, NULL);
    if (!inputs)
        return;
    audit(inputs->study);
    g_autoptr(Comparison) comparison =
        plan_compares(inputs->record->plan) ? comparison_of_record(inputs->record) : NULL;
    if (comparison)
        show(comparison_report(comparison, NULL));
    g_autoptr(Why) why = why_new(inputs->study->series->pdata[0], inputs->record);
    show(why_report(why, NAN, "r"));
}

/* The input is files of results, with form feeds between them: the history of all, and the diff of the first two. */
static void fuzz_saved(const char *text, size_t size)
{
    (void)size;
    static const ImportOptions options = {.aggregates = TRUE};
    g_auto(GStrv) paths = g_strsplit(text, "\f", 40);
    for (char **path = paths; *path; path++)
        text_take(path, write_scratch(format_short("%td.txt", path - paths).s, *path));
    if (g_strv_length(paths) < 2)
        return;
    g_autoptr(Study) old = import_file(paths[0], &options, NULL);
    g_autoptr(Study) new = import_file(paths[1], &options, NULL);
    g_autoptr(Diff) diff = old && new ? diff_new(old, new, SAVED_RULE_DEFAULT, NULL) : NULL;
    if (diff)
        show(diff_report(diff, TRUE));
    g_autoptr(GError) error = NULL;
    Timeline *timeline =
        timeline_open((const char *const *)paths, &options, (TimelineOptions){METRIC_AUTO, FALSE, NULL}, &error);
    g_autoptr(History) history = timeline ? history_new(timeline, SAVED_RULE_DEFAULT) : NULL;
    if (history)
        show(history_report(history, TRUE));
}

static void fuzz_findings(const char *text, size_t size)
{
    (void)size;
    g_free(write_scratch("findings.yaml", text));
    g_autoptr(Bisection) bisection = findings_load(g_getenv("NOISEFLOOR_FUZZ_FOLDER"), NULL);
    if (!bisection)
        return;
    bisection_activity(bisection);
    g_free(bisection_picture(bisection, 40));
    show(bisection_report(bisection, TRUE));
}

static void fuzz_reply(const char *text, size_t size)
{
    g_autoptr(GString) inbox = g_string_new_len(text, (gssize)size);
    g_free(text_excerpt(text, size));
    for (char *line; (line = stream_take_line(inbox)); g_free(line)) {
        g_autoptr(Reply) reply = reply_parse(line, NULL);
        if (reply && isinf(reply_number(reply, "wall_ns")))
            abort();
        g_free(reply ? reply_output_hash(reply) : NULL);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"import", "saved", "yaml", "record", "findings", "reply", NULL};
    static void (*const harnesses[])(const char *, size_t) = {fuzz_import, fuzz_saved,    fuzz_yaml,
                                                              fuzz_record, fuzz_findings, fuzz_reply};
    int chosen = text_index(text_or(g_getenv("NOISEFLOOR_FUZZ"), ""), names);
    gsl_set_error_handler_off();
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    if (chosen < 0 || !method_load(NULL))
        abort();
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    harnesses[chosen](text->str, size);
    return 0;
}
