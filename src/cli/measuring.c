#include "cli/measuring.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/dry_run.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "conduct/begin.h"
#include "model/facts.h"
#include "present/comparison_report.h"
#include "present/comparison_tables.h"
#include "present/report.h"
#include "present/risks.h"
#include "present/why_words.h"
#include "present/wording.h"

static Control control;

static void on_signal(int number)
{
    if (number == SIGUSR1 || number == SIGUSR2)
        control.pause = number == SIGUSR1;
    else if (number != SIGPIPE && number != SIGXFSZ)
        control.stop = 1;
}

/* Handled and not ignored, so that commands do not inherit it. What is ignored already, as under nohup, stays so. */
static void handle_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction before;
        sigaction(numbers[i], NULL, &before);
        if (numbers[i] != SIGHUP || before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    }
}

int measuring_print_comparison(const Comparison *comparison, Format format, const char *command, GError **error)
{
    g_autoptr(GString) json = g_string_new(NULL);
    if (format == FORMAT_JSON)
        comparison_write_json(json, comparison);
    g_autoptr(Document) report =
        format == FORMAT_JSON ? NULL : comparison_report(comparison, format == FORMAT_HTML ? command : NULL);
    g_autoptr(Table) table = format == FORMAT_CSV ? comparison_table(comparison) : NULL;
    gboolean written = report ? output_result(report, table, format, error) : output_write(json, error);
    return written ? comparison_status(comparison) : ERROR_RUN;
}

static gboolean print_matrix(const Record *record, Format format, const char *command, GError **error)
{
    g_autoptr(Query) query = query_new(record->study, record->plan->thresholds);
    if (format == FORMAT_HTML) {
        g_autoptr(Document) report = audit_report(query, NULL, command);
        return output_result(report, NULL, format, error);
    }
    g_autoptr(Document) document = document_new("");
    FOR_EACH (Series, series, record->study->series) {
        g_autofree char *label = series_label(series, record->study);
        g_autofree char *energy = wording_energy(series);
        if (energy)
            document_add(document, PART_PARAGRAPH, "Energy of %s, %s", label, energy);
    }
    if (record->plan->energy.on)
        query_read(query, &(QueryText){.metric = "energy,wall"}, NULL);
    Table *table = audit_table(format == FORMAT_CSV || format == FORMAT_JSON ? &claims_table : &matrix_table, query);
    document_add_table(document, table);
    const Series *noisiest = why_noisiest(record->study->series);
    double seconds = 0;
    double paired = why_pairs_resolve(noisiest, &seconds);
    g_autofree char *news = why_good_news(paired, seconds);
    g_autofree char *label = series_label(noisiest, record->study);
    gboolean several = record->study->series->len > 1 && !isnan(paired);
    document_add(document, PART_PARAGRAPH, "%s%s%s `noisefloor why` says more.", several ? label : "",
                 several ? " is the noisiest. " : "", news);
    return output_result(document, table, format, error);
}

static int report_record(const Record *record, Format format, GError **error)
{
    g_autofree char *folder = text_shell_word(record->folder);
    gboolean compares = plan_compares(record->plan);
    g_autofree char *command =
        g_strdup_printf("noisefloor %s %s --format html", compares ? "compare --from" : "audit", folder);
    if (compares) {
        g_autoptr(Comparison) comparison = comparison_of_record(record);
        return measuring_print_comparison(comparison, format, command, error);
    }
    gboolean any = FALSE;
    FOR_EACH (Series, series, record->study->series)
        FOR_EACH (Block, block, series->blocks)
            any = any || block_length(block) > 0;
    if (any && !print_matrix(record, format, command, error))
        return ERROR_RUN;
    return record_state(record)->state == EVENT_FINISHED ? 0 : ERROR_RUN;
}

void measuring_tell_endings(const Record *record, gboolean quiet)
{
    for (guint i = 0; i < record->progress->len; i++) {
        const Progress *progress = record_progress(record, i);
        gboolean named = record->progress->len > 1 || progress->context->launcher;
        if (progress->detail && *progress->detail)
            output_remark("noisefloor: %s%s%s%s", named ? progress->context->name : "", named ? ": " : "",
                          progress->state == EVENT_STOPPED ? "stopped, as " : "", progress->detail);
    }
    FOR_EACH (char, note, record->study->notes)
        output_remark("%s", note);
    g_autofree char *folder = text_shell_word(record->folder);
    if (record_state(record)->state == EVENT_STOPPED ||
        (record_state(record)->state == EVENT_FAILED && record->progress->len > 1))
        output_remark("Complete it with: noisefloor %s --resume %s", plan_compares(record->plan) ? "compare" : "run",
                      folder);
    else if (!quiet && record_state(record)->state == EVENT_FINISHED)
        output_remark("Explore it with: noisefloor view %s", folder);
}

static gboolean measure(Record *record, const Arguments *arguments, GError **error)
{
    const Plan *plan = record->plan;
    ProgressBar bar = {record, arguments->quiet, isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
                       .estimate = plan->contexts->len > 1 || plan_compares(plan) ? 0 : plan->estimate,
                       .started = clock_now()};
    gboolean extend = arguments->resume && arguments->request->asked->compare.stop.max_time > 0;
    gboolean written = conduct_run(record, extend, &(Listener){&control, progress_tick, progress_event, &bar}, error);
    progress_clear(&bar);
    record_tell_notes(record);
    return written;
}

Record *measuring_record(const Arguments *arguments, GError **error)
{
    handle_signals();
    g_autoptr(Record) record = conduct_begin(arguments->request, &control, error);
    if (!record)
        return NULL;
    const Plan *plan = record->plan;
    for (char **note = plan->notes; note && *note; note++)
        output_remark("%s", *note);
    if (plan_surveys(plan) && !arguments->quiet)
        output_remark("Measuring %s for %s.", ((const Item *)plan->scenarios->pdata[0])->name,
                      format_seconds(plan->time_limit).s);
    else if (!plan_compares(plan) && !arguments->quiet)
        output_remark("Measuring %s of %s: %s %s%s.", format_counted(plan_block_count(plan), "block").s,
                      format_counted(plan->observations, "observation").s, plan->estimate > 0 ? "about" : "at least",
                      format_seconds(MAX(plan->estimate, plan_duration(plan, NULL))).s,
                      plan->contexts->len > 1 ? " in each context" : "");
    return measure(record, arguments, error) ? g_steal_pointer(&record) : NULL;
}

static gboolean confirm_risks(const Record *record, const Arguments *arguments, GError **error)
{
    g_autofree char *risks = plan_risks(record->plan);
    if (!*risks || arguments->yes)
        return TRUE;
    fprintf(stderr, "Resuming this record will run:\n%s\n", risks);
    if (!isatty(STDIN_FILENO))
        return fail_input(error, "there is no terminal to ask on; if you trust the above, add --yes");
    fputs("Go on? [y/N] ", stderr);
    char answer[16] = "";
    return (fgets(answer, sizeof answer, stdin) && g_ascii_tolower(*answer) == 'y') || fail_input(error, "not resumed");
}

static Record *resume(const Arguments *arguments, GError **error)
{
    g_autoptr(Record) record = conduct_reopen(arguments->request, arguments->resume, error);
    if (!record || !confirm_risks(record, arguments, error))
        return NULL;
    handle_signals();
    return measure(record, arguments, error) ? g_steal_pointer(&record) : NULL;
}

static gboolean show_plan(const Arguments *arguments, GError **error)
{
    if (arguments->resume) {
        g_autoptr(Record) record = conduct_reopen(arguments->request, arguments->resume, error);
        return record && dry_run(record->plan, arguments->format, error);
    }
    g_autoptr(Plan) plan = request_plan(arguments->request, NULL, error);
    return plan && dry_run(plan, arguments->format, error);
}

int measuring_run(const Arguments *arguments, GError **error)
{
    if (arguments->dry_run)
        return !show_plan(arguments, error);
    g_autoptr(Record) record = arguments->resume ? resume(arguments, error) : measuring_record(arguments, error);
    if (!record)
        return ERROR_RUN;
    int status = report_record(record, arguments->format, error);
    measuring_tell_endings(record, arguments->quiet);
    return status;
}
