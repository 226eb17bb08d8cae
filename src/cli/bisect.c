#include "conduct/bisect.h"

#include <stdio.h>
#include <unistd.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/measuring.h"
#include "present/bisection_report.h"
#include "record/bisection_file.h"
#include "report/glyphs.h"

static void show_progress(const Bisection *bisection)
{
    enum { WIDTH = 40 };
    g_autofree char *picture = bisection_picture(bisection, WIDTH);
    if (!isatty(STDERR_FILENO) || !g_get_charset(NULL))
        text_take(&picture, glyphs_in_ascii(picture));
    output_remark("%s  %s", picture, bisection_activity(bisection).s);
}

static gboolean print(const Sink *sink, const Bisection *bisection, gboolean verbose, GError **error)
{
    if (sink->format == FORMAT_JSON) {
        g_autoptr(GString) json = g_string_new(NULL);
        bisection_write_json(json, bisection);
        return output_write(sink, json, error);
    }
    g_autoptr(Document) report = bisection_report(bisection, verbose || sink->format == FORMAT_HTML);
    g_autoptr(Table) table = bisection_table(bisection);
    return output_result(sink, report, table, error);
}

static int search(const Request *request, const char *folder, const Arguments *arguments, GError **error)
{
    BisectJob job = {request, .folder = folder, .control = measuring_control(TRUE),
                     .progress = arguments->quiet ? NULL : show_progress};
    g_autoptr(Bisection) bisection = bisect_run(job, error);
    g_autofree char *quoted = text_shell_word(folder);
    if (!bisection && job.control->stop) {
        g_clear_error(error);
        return fail_run(error, "it was interrupted; go on with: noisefloor bisect --resume %s", quoted);
    }
    if (!bisection)
        return ERROR_RUN;
    FOR_EACH (Sink, sink, arguments->sinks)
        if (!print(sink, bisection, arguments->verbose, error))
            return ERROR_RUN;
    return bisection->call == CALL_UNRESOLVED || bisection->only_in_total ? proof_status(PROOF_UNDECIDED) : 0;
}

/* After GOOD and BAD. */
static gboolean take_workload(const Arguments *arguments, GError **error)
{
    for (guint i = 2; i < arguments->operands->len; i++)
        if (!request_add(arguments->request, NULL, arguments->operands->pdata[i], error))
            return FALSE;
    return TRUE;
}

static int begin(const Arguments *arguments, GError **error)
{
    if (arguments->operands->len < 2 || arguments->operands->len + arguments->request->workloads->len < 3)
        return fail_input(error, "give the earlier revision, the later one, and a command: noisefloor bisect v1.0 main "
                                 "./app --build make");
    const char *const *operands = arguments_operands(arguments);
    g_autofree char *folder = take_workload(arguments, error)
                                  ? bisect_begin(arguments->request, operands[0], operands[1], arguments->words, error)
                                  : NULL;
    return folder ? search(arguments->request, folder, arguments, error) : ERROR_INPUT;
}

/* The words that began it say what is measured, and those of this command how it is shown. */
static int resume(const Arguments *arguments, GError **error)
{
    if (arguments->operands->len > 0 || arguments->request->changes_plan)
        return fail_input(error,
                          "a bisection goes on as it began, so --resume takes no revisions, command or settings");
    g_autofree char *folder = g_canonicalize_filename(arguments->resume, NULL);
    g_auto(BisectionFile) file = {0};
    if (!bisection_file_read(folder, &file, error))
        return ERROR_INPUT;
    FOR_EACH (Sink, sink, arguments->sinks)
        if (sink->path)
            text_take(&sink->path, g_canonicalize_filename(sink->path, NULL));
    if (chdir(file.folder) != 0)
        return fail_at(error, file.folder, 0, "the bisection began in this folder, which is gone");
    g_autoptr(Arguments) first = arguments_parse(FOR_BISECT, file.words, error);
    g_autofree char *risks = first ? text_clean(first->line) : NULL;
    if (!first || !take_workload(first, error) || !measuring_confirm(risks, arguments, error))
        return ERROR_INPUT;
    return search(first->request, folder, arguments, error);
}

int command_bisect(const Arguments *arguments, GError **error)
{
    return arguments->resume ? resume(arguments, error) : begin(arguments, error);
}
