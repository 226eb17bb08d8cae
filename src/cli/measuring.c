#include "cli/measuring.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/audit.h"
#include "cli/dry_run.h"
#include "cli/explanation.h"
#include "cli/mistakes.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "conduct/begin.h"
#include "present/comparison_report.h"
#include "present/comparison_tables.h"
#include "present/risks.h"

static Control control;

static void on_signal(int number)
{
    if (number == SIGUSR1 || number == SIGUSR2)
        control.pause = number == SIGUSR1;
    else if (number != SIGPIPE && number != SIGXFSZ)
        control.stop = 1;
}

static void tell(const char *sentence)
{
    output_remark("%s", sentence);
}

/* Handled and not ignored, so that commands do not inherit it. What is ignored already, as under nohup, stays so. */
Control *measuring_control(gboolean quiet)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction before;
        sigaction(numbers[i], NULL, &before);
        if (numbers[i] != SIGHUP || before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    }
    control.tell = quiet ? NULL : tell;
    return &control;
}

static gboolean print_comparison(const Sink *sink, const Comparison *comparison, gboolean verbose, const char *command,
                                 GError **error)
{
    if (sink->format == FORMAT_JSON) {
        g_autoptr(GString) json = g_string_new(NULL);
        comparison_write_json(json, comparison);
        return output_write(sink, json, error);
    }
    if (sink->format == FORMAT_CSV) {
        g_autoptr(Table) table = comparison_table(comparison);
        return output_result(sink, NULL, table, error);
    }
    gboolean html = sink->format == FORMAT_HTML;
    g_autoptr(Document) report =
        verbose || html ? comparison_report(comparison, html ? command : NULL) : comparison_summary(comparison);
    return output_result(sink, report, NULL, error);
}

int measuring_print_comparison(const Comparison *comparison, const Arguments *arguments, const char *command,
                               GError **error)
{
    FOR_EACH (Sink, sink, arguments->sinks)
        if (!print_comparison(sink, comparison, arguments->verbose, command, error))
            return ERROR_RUN;
    return comparison_status(comparison);
}

static gboolean print_matrix(const Record *record, const GPtrArray *sinks, const char *command, GError **error)
{
    g_autoptr(Query) query = query_new(record->study, record->plan->thresholds);
    if (record->plan->energy.on)
        query_read(query, &(QueryText){.metric = "energy,wall"}, NULL);
    FOR_EACH (Sink, sink, sinks)
        if (!audit_print(sink, query, NULL, command, error))
            return FALSE;
    return TRUE;
}

static int report_record(const Record *record, const Arguments *arguments, GError **error)
{
    g_autofree char *folder = text_shell_word(record->folder);
    gboolean compares = plan_compares(record->plan);
    g_autofree char *command =
        g_strdup_printf("noisefloor %s %s --format html", compares ? "compare --from" : "audit", folder);
    if (compares) {
        g_autoptr(Comparison) comparison = comparison_of_record(record);
        return measuring_print_comparison(comparison, arguments, command, error);
    }
    gboolean any = FALSE;
    FOR_EACH (Series, series, record->study->series)
        FOR_EACH (Block, block, series->blocks)
            any = any || block_length(block) > 0;
    if (any &&
        !(plan_surveys(record->plan) ? explanation_print(arguments, record->study->series->pdata[0], record, NAN, error)
                                     : print_matrix(record, arguments->sinks, command, error)))
        return ERROR_RUN;
    return record_state(record)->state == EVENT_FINISHED ? 0 : ERROR_RUN;
}

void measuring_tell_endings(const Record *record, gboolean quiet)
{
    for (guint i = 0; i < record->progress->len; i++) {
        const Progress *progress = record_progress(record, i);
        gboolean named = record->progress->len > 1 || progress->context->launcher;
        gboolean is_in_view =
            plan_compares(record->plan) && progress->state == EVENT_FAILED && output_is_seen_with_errors();
        if (progress->detail && *progress->detail && !is_in_view)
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
    if (!mistakes_check(arguments, error))
        return NULL;
    g_autoptr(Record) record = conduct_begin(arguments->request, measuring_control(arguments->quiet), error);
    if (!record)
        return NULL;
    const Plan *plan = record->plan;
    for (char **note = plan->notes; note && *note; note++)
        output_remark("%s", *note);
    double seconds = MAX(plan->estimate, plan_duration(plan, NULL));
    ShortText duration = format_short(": %s %s%s", plan->estimate > 0 ? "about" : "at least", format_seconds(seconds).s,
                                      plan->contexts->len > 1 ? " in each context" : "");
    if (plan_surveys(plan) && !arguments->quiet)
        output_remark("Measuring %s for %s.", ((const Item *)plan->scenarios->pdata[0])->name,
                      format_seconds(plan->time_limit).s);
    else if (!plan_compares(plan) && !arguments->quiet)
        output_remark("Measuring %s of %s%s.", format_counted(plan_block_count(plan), "block").s,
                      format_counted(plan->observations, "observation").s, seconds > 0 ? duration.s : "");
    return measure(record, arguments, error) ? g_steal_pointer(&record) : NULL;
}

gboolean measuring_confirm(const char *risks, const Arguments *arguments, GError **error)
{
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
    g_autofree char *risks = record ? plan_risks(record->plan) : NULL;
    if (!record || !measuring_confirm(risks, arguments, error))
        return NULL;
    measuring_control(arguments->quiet);
    return measure(record, arguments, error) ? g_steal_pointer(&record) : NULL;
}

static gboolean show_plan(const Arguments *arguments, GError **error)
{
    if (arguments->resume) {
        g_autoptr(Record) record = conduct_reopen(arguments->request, arguments->resume, error);
        return record && dry_run(record->plan, arguments->sinks->pdata[0], error);
    }
    g_autoptr(Plan) plan = request_plan(arguments->request, NULL, error);
    return plan && dry_run(plan, arguments->sinks->pdata[0], error);
}

int measuring_run(const Arguments *arguments, GError **error)
{
    if (arguments->dry_run)
        return !show_plan(arguments, error);
    g_autoptr(Record) record = arguments->resume ? resume(arguments, error) : measuring_record(arguments, error);
    if (!record)
        return ERROR_RUN;
    int status = report_record(record, arguments, error);
    measuring_tell_endings(record, arguments->quiet);
    return status;
}
