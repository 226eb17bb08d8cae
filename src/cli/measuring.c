#include "cli/measuring.h"

#include <stdio.h>
#include <unistd.h>

#include "audit/comparison_report.h"
#include "audit/facts.h"
#include "audit/report.h"
#include "audit/wording.h"
#include "base/clock.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/dry_run.h"
#include "cli/output.h"
#include "cli/planning.h"
#include "cli/progress.h"
#include "measure/conductor.h"
#include "plan/resolve.h"
#include "record/store.h"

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
    return (report ? output_result(report, table, format, error) : output_write(json, error))
               ? comparison_status(comparison)
               : ERROR_RUN;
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
        query_set(query, "metric", "energy,wall", NULL);
    Table *table = audit_table(format == FORMAT_CSV || format == FORMAT_JSON ? &claims_table : &matrix_table, query);
    document_add_table(document, table);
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
    return (any && !print_matrix(record, format, command, error)) || record_state(record)->state != EVENT_FINISHED;
}

static void tell_endings(const Record *record, gboolean quiet)
{
    for (guint i = 0; i < record->progress->len; i++) {
        const Progress *progress = &g_array_index(record->progress, Progress, i);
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

static int measure(Record *record, const Arguments *arguments, Format format, double estimate, GError **error)
{
    ProgressBar bar = {record, arguments_get(arguments, "quiet") != NULL,
                       isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0, .estimate = estimate,
                       .started = clock_now()};
    gboolean extend = arguments_get(arguments, "resume") && arguments_get(arguments, "max-time");
    Audience audience = {&control, progress_tick, progress_event, &bar};
    gboolean written = conduct_run(record, extend, &audience, error);
    progress_clear(&bar);
    if (!written)
        return ERROR_RUN;
    record_tell_notes(record);
    int status = report_record(record, format, error);
    tell_endings(record, bar.quiet);
    return status;
}

int measuring_start(Plan *plan, const Arguments *arguments, GError **error)
{
    Format format = FORMAT_TEXT;
    const char *target = arguments_get(arguments, "record");
    if (!output_format(arguments, &format, error))
        return ERROR_INPUT;
    if (arguments_get(arguments, "dry-run"))
        return !dry_run(plan, format, error);
    handle_signals();
    if ((target && !store_check_target(target, error)) || !conduct_prepare(plan, &control, error))
        return ERROR_RUN;
    for (char **note = plan->notes; note && *note; note++)
        output_remark("%s", *note);
    if (!plan_compares(plan) && !arguments_get(arguments, "quiet"))
        output_remark("Measuring %s of %s: %s %s%s.", format_counted(plan_block_count(plan), "block").s,
                      format_counted(plan->observations, "observation").s, plan->estimate > 0 ? "about" : "at least",
                      format_seconds(MAX(plan->estimate, plan_duration(plan, NULL))).s,
                      plan->contexts->len > 1 ? " in each context" : "");
    g_autofree char *folder = conduct_create(plan, target, error);
    g_autoptr(Record) record = folder ? record_open(folder, error) : NULL;
    return record ? measure(record, arguments, format, plan->contexts->len > 1 ? 0 : plan->estimate, error) : ERROR_RUN;
}

static char *plan_text(const Plan *plan)
{
    g_autoptr(Node) node = plan_to_node(plan);
    static const char *const incidental[] = {"notes", "folder", "budget", "shrink", "built"};
    for (size_t i = 0; i < G_N_ELEMENTS(incidental); i++)
        g_ptr_array_remove(node->children, node_get(node, incidental[i]));
    Node *compare = node_get(node, "compare");
    if (compare)
        g_ptr_array_remove(compare->children, node_get(compare, "max_time"));
    return node_emit(node);
}

/* The command that started a run may be given again with --resume, but nothing that changes its plan except
 * a comparison's cap. */
static gboolean check_same_plan(const Record *record, const Arguments *arguments, gboolean as_comparison,
                                GError **error)
{
    const char *target = arguments_get(arguments, "record");
    if (target && !g_str_equal(target, record->folder))
        return fail_input(error, "--resume writes to the record that it completes, so it takes no other -o");
    if (!planning_first_change(arguments))
        return TRUE;
    g_autoptr(Plan) asked =
        as_comparison ? planning_compare(arguments, record->plan, error) : planning_run(arguments, record->plan, error);
    if (!asked)
        return FALSE;
    asked->executions = asked->executions ? asked->executions : record->plan->executions;
    asked->observations = asked->observations ? asked->observations : record->plan->observations;
    if (!plan_resolve(asked, error))
        return FALSE;
    plan_fit(asked, NULL);
    g_autofree char *recorded = plan_text(record->plan);
    g_autofree char *wanted = plan_text(asked);
    return g_str_equal(recorded, wanted) ||
           fail_at(error, record->folder, 0,
                   "its plan differs from the one asked for; resume it with --resume alone, or start a new record");
}

static gboolean confirm_risks(const Record *record, const Arguments *arguments, GError **error)
{
    g_autofree char *risks = plan_risks(record->plan);
    if (!*risks || arguments_get(arguments, "yes"))
        return TRUE;
    fprintf(stderr, "Resuming this record will run:\n%s\n", risks);
    if (!isatty(STDIN_FILENO))
        return fail_input(error, "there is no terminal to ask on; if you trust the above, add --yes");
    fputs("Go on? [y/N] ", stderr);
    char answer[16] = "";
    return (fgets(answer, sizeof answer, stdin) && g_ascii_tolower(*answer) == 'y') || fail_input(error, "not resumed");
}

int measuring_resume(const Arguments *arguments, gboolean as_comparison, GError **error)
{
    Format format = FORMAT_TEXT;
    g_autoptr(Record) record =
        output_format(arguments, &format, error) ? record_open(arguments_get(arguments, "resume"), error) : NULL;
    if (!record || !check_same_plan(record, arguments, as_comparison, error))
        return ERROR_INPUT;
    const char *max_time = arguments_get(arguments, "max-time");
    if (max_time && !plan_compares(record->plan))
        return fail_at(error, record->folder, 0, "it is not a comparison, so --max-time does not apply");
    if (max_time && !plan_set(record->plan, "compare.max_time", max_time, error))
        return ERROR_INPUT;
    if (arguments_get(arguments, "dry-run"))
        return !dry_run(record->plan, format, error);
    if (!confirm_risks(record, arguments, error))
        return ERROR_INPUT;
    handle_signals();
    return measure(record, arguments, format, 0, error);
}
