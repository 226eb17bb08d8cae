#include "conduct/bisect_step.h"

#include "base/error.h"
#include "base/text.h"
#include "compare/placing.h"
#include "conduct/begin.h"
#include "conduct/revisions.h"
#include "plan/suites.h"
#include "record/store.h"

void bisect_step_clear(BisectStep *step)
{
    g_clear_pointer(&step->comparison, comparison_free);
    g_clear_pointer(&step->record, record_free);
}

Request *bisect_step_request(const BisectJob *job, const char *const *commits, const char *benchmark, double alpha,
                             GError **error)
{
    enum { DIGITS = 12 };
    g_autoptr(Request) request = request_copy(job->request);
    g_autoptr(GString) name = g_string_new(NULL);
    guint count = 0;
    for (; commits[count]; count++) {
        g_autofree char *abbreviated = g_strndup(commits[count], DIGITS);
        text_list_add(name, "-", "%s", abbreviated);
        if (!request_add(request, request_option("rev"), abbreviated, error))
            return NULL;
    }
    text_take(&request->record, g_build_filename(job->folder, name->str, NULL));
    g_autofree char *pattern = benchmark ? text_whole_pattern(benchmark) : NULL;
    if (pattern)
        given_add(request->plan_settings, TO_PLAN, "filter", pattern);
    if (count == PLACING_VARIANTS) {
        given_add(request->plan_settings, TO_PLAN, "compare.design", design_names[DESIGN_PLACING]);
        given_add(request->plan_settings, TO_PLAN, "compare.alpha", format_short("%.6f%%", 100 * alpha).s);
    }
    return g_steal_pointer(&request);
}

static gboolean is_over(const BisectStep *step)
{
    return step->comparison->is_void || step->comparison->state == EVENT_FINISHED;
}

/* An unfinished record needs its builds, which may have made room for others since. */
static gboolean reopen(const BisectJob *job, const Request *request, BisectStep *step, GError **error)
{
    step->record = record_open(request->record, error);
    if (!step->record || !record_update(step->record, error))
        return FALSE;
    step->comparison = comparison_of_record(step->record);
    if (is_over(step))
        return TRUE;
    g_autoptr(Plan) plan = request_plan(request, NULL, error);
    if (plan)
        suites_read_names(plan);
    g_autoptr(GPtrArray) builds = plan ? revisions_prepare(plan, job->control, error) : NULL;
    return builds != NULL;
}

gboolean bisect_step_take(const BisectJob *job, const Request *request, BisectStep *step, GError **error)
{
    if (store_is_record(request->record) && !reopen(job, request, step, error))
        return FALSE;
    if (step->comparison && is_over(step))
        return TRUE;
    if (!step->record && !(step->record = conduct_begin(request, job->control, error)))
        return FALSE;
    g_clear_pointer(&step->comparison, comparison_free);
    if (!conduct_run(step->record, FALSE, &(Listener){.control = job->control}, error))
        return FALSE;
    step->comparison = comparison_of_record(step->record);
    return is_over(step) || fail_run(error, "%s", text_or(record_state(step->record)->detail, "it was interrupted"));
}
