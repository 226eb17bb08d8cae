#include "conduct/bisect.h"

#include <stdio.h>
#include <unistd.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/measuring.h"
#include "conduct/repository.h"
#include "present/bisection_report.h"
#include "record/bisection_file.h"
#include "record/store.h"
#include "report/glyphs.h"

static void show_progress(const GArray *line, guint low, guint high, void *unused)
{
    enum { WIDTH = 40 };
    (void)unused;
    g_autofree Mark *marks = g_new(Mark, line->len);
    const Link *tried = NULL;
    for (guint i = 0; i < line->len; i++) {
        marks[i] = g_array_index(line, Link, i).mark;
        tried = marks[i] == MARK_TRYING ? &g_array_index(line, Link, i) : tried;
    }
    g_autofree char *picture = bisection_picture(marks, line->len, low, high, WIDTH);
    if (!isatty(STDERR_FILENO) || !g_get_charset(NULL))
        text_take(&picture, glyphs_in_ascii(picture));
    if (tried)
        output_remark("%s  %u left, trying %.10s", picture, high - low, tried->commit.id);
    else
        output_remark("%s  %.10s against %.10s", picture, g_array_index(line, Link, high).commit.id,
                      g_array_index(line, Link, low).commit.id);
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

static int search(BisectJob *job, const Arguments *arguments, GError **error)
{
    job->control = measuring_control(TRUE);
    job->progress = arguments->quiet ? NULL : show_progress;
    g_autoptr(Bisection) bisection = bisect_run(job, error);
    g_autofree char *folder = text_shell_word(job->folder);
    if (!bisection && job->control->stop) {
        g_clear_error(error);
        return fail_run(error, "it was interrupted; go on with: noisefloor bisect --resume %s", folder);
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
    if (arguments->operands->len + arguments->request->workloads->len < 3)
        return fail_input(error, "give the earlier revision, the later one, and a command: noisefloor bisect v1.0 main "
                                 "./bench --build make");
    g_autofree char *here = g_get_current_dir();
    g_autofree char *top = take_workload(arguments, error) ? repository_find(here, error) : NULL;
    g_autofree char *good = top ? repository_resolve(top, arguments->operands->pdata[0], error) : NULL;
    g_autofree char *bad = good ? repository_resolve(top, arguments->operands->pdata[1], error) : NULL;
    BisectJob job = {arguments->request, top, "", .good = good, .bad = bad};
    if (!bad || !bisect_check(&job, error))
        return ERROR_INPUT;
    g_autofree char *folder =
        bisection_file_create(arguments->request->record, &(BisectionFile){here, good, bad, arguments->words}, error);
    job.folder = folder;
    return folder ? search(&job, arguments, error) : ERROR_INPUT;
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
    g_autofree char *top = repository_find(file.folder, error);
    BisectJob job = {first->request, top, folder, .good = file.good, .bad = file.bad};
    return top && bisect_check(&job, error) ? search(&job, arguments, error) : ERROR_INPUT;
}

int command_bisect(const Arguments *arguments, GError **error)
{
    return arguments->resume ? resume(arguments, error) : begin(arguments, error);
}
