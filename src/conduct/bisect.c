#include "conduct/bisect.h"

#include <string.h>
#include <unistd.h>

#include "base/each.h"
#include "base/error.h"
#include "base/git.h"
#include "base/text.h"
#include "compare/placing.h"
#include "conduct/bisect_step.h"
#include "conduct/findings.h"
#include "conduct/lineage.h"
#include "conduct/repository.h"
#include "record/bisection_file.h"
#include "record/store.h"

/* Shares of the change in a range. */
static const double EXPLAINS_ALL = 0.8, EXPLAINS_LITTLE = 0.2;
enum { MOST_CHANGES = 4 };

typedef struct {
    const BisectJob *job;
    Bisection *result;
    double alpha;   /* of each placing */
    guint searches; /* so far */
} Search;

/* A part of a line of descent. */
typedef struct {
    GArray *line;
    guint low, high;
    Commit merge; /* that brought the line in */
} Range;

typedef struct {
    Call call;
    TotalChange size;
} Gap;

static Link *link_at(Range range, guint at)
{
    return &g_array_index(range.line, Link, at);
}

static Range part_of(Range range, guint low, guint high)
{
    return (Range){range.line, low, high, range.merge};
}

static Mark mark_in(Range range, guint at)
{
    if (at <= range.low)
        return MARK_GOOD;
    return at >= range.high ? MARK_BAD : link_at(range, at)->mark;
}

/* Without a CANDIDATE, the range's ends are about to be compared. */
static gboolean show(const Search *search, Range range, const Link *candidate, GError **error)
{
    Bisection *result = search->result;
    text_take(&result->range, g_malloc0(range.line->len + 1));
    for (guint at = 0; at < range.line->len; at++)
        result->range[at] = *mark_names[mark_in(range, at)];
    result->trying = (candidate ? candidate : link_at(range, range.high))->commit;
    result->against = candidate ? (Commit){NULL, NULL} : link_at(range, range.low)->commit;
    if (search->job->progress)
        search->job->progress(result);
    return findings_save(search->job->folder, result, error);
}

static gboolean is_difference(Call call)
{
    return call == CALL_SLOWER || call == CALL_FASTER;
}

/* A regression before an improvement, and then the larger. */
static const Pair *most_changed(const Comparison *comparison)
{
    static const int weights[] = {
        [CALL_VOID] = 0, [CALL_EQUIVALENT] = 1, [CALL_UNRESOLVED] = 2, [CALL_FASTER] = 3, [CALL_SLOWER] = 4};
    const Pair *most = comparison->pairs->pdata[0];
    FOR_EACH (Pair, pair, comparison->pairs) {
        gboolean is_larger = fabs(log1p(pair_change(pair).change)) > fabs(log1p(pair_change(most).change));
        if (weights[pair->call] > weights[most->call] || (pair->call == most->call && is_larger))
            most = pair;
    }
    return most;
}

static gboolean take_step(const Search *search, const char *const *commits, BisectStep *step, GError **error)
{
    g_autoptr(Request) request =
        bisect_step_request(search->job, commits, search->result->benchmark, search->alpha, error);
    return request && bisect_step_take(search->job, request, step, error);
}

static gboolean fail_void(const BisectStep *step, const Pair *pair, GError **error)
{
    return fail_run(error, "%s", text_or(pair->rounds->void_reason, step->comparison->detail));
}

static gboolean compare_ends(const Search *search, Range range, Gap *gap, GError **error)
{
    g_auto(BisectStep) step = {0};
    if (!show(search, range, NULL, error) ||
        !take_step(search, NAMES(link_at(range, range.low)->commit.id, link_at(range, range.high)->commit.id), &step,
                   error))
        return FALSE;
    const Pair *pair = most_changed(step.comparison);
    *gap = (Gap){pair->call, pair_change(pair)};
    Bisection *result = search->result;
    if (result->metric == METRIC_AUTO) {
        const Scenario *variant = pair->rounds->group->variants->pdata[0];
        result->benchmark = pair->group ? g_intern_string(variant->workload.benchmark) : NULL;
        FOR_EACH (Pair, other, step.comparison->pairs)
            if (other != pair && other->call == pair->call && is_difference(pair->call) && !result->also)
                result->also = g_intern_string(other->group);
        result->metric = step.comparison->metric;
        result->margin = step.comparison->rule.margin;
        result->only_in_total = pair->by_total && !(pair->change.low > 0 || pair->change.high < 0);
    }
    return pair->call != CALL_VOID || fail_void(&step, pair, error);
}

static gboolean candidate_failed(const BisectStep *step)
{
    const Scenario *candidate = step->record->plan->scenarios->pdata[PLACING_CANDIDATE];
    g_autofree char *quoted = g_strdup_printf("'%s'", candidate->name);
    return step->comparison->is_void && strstr(step->comparison->detail, quoted);
}

/* Both ends have been built and run, so whatever keeps a comparison from starting is the candidate's doing. */
static gboolean place(const Search *search, Range ends, Link *candidate, GError **error)
{
    g_auto(BisectStep) step = {0};
    g_autoptr(GError) failure = NULL;
    Probe probe = {candidate->commit, .mark = MARK_SKIPPED};
    gboolean taken = take_step(
        search, NAMES(link_at(ends, ends.low)->commit.id, link_at(ends, ends.high)->commit.id, candidate->commit.id),
        &step, &failure);
    if (!taken && (step.record || search->job->control->stop)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    if (!taken || candidate_failed(&step)) {
        probe.reason = text_intern(taken ? step.comparison->detail : failure->message);
    } else if (step.comparison->is_void) {
        return fail_run(error, "%s", step.comparison->detail);
    } else {
        const Rounds *rounds = step.comparison->rounds->pdata[0];
        probe.rounds = rounds->count;
        probe.mark = placing_is_like_bad(rounds, search->result->call == CALL_SLOWER) ? MARK_BAD : MARK_GOOD;
    }
    if (step.record)
        probe.record = text_intern(strrchr(step.record->folder, '/') + 1);
    candidate->mark = probe.mark;
    g_array_append_val(search->result->probes, probe);
    return TRUE;
}

/* Leaves *FOUND with no commit in it that can be tried. */
static gboolean narrow(const Search *search, Range ends, Range *found, GError **error)
{
    *found = ends;
    for (guint at; (at = lineage_next(ends.line, found->low, found->high)) != 0;) {
        Link *candidate = link_at(ends, at);
        candidate->mark = MARK_TRYING;
        if (!show(search, *found, candidate, error) || !place(search, ends, candidate, error))
            return FALSE;
        if (candidate->mark == MARK_GOOD)
            found->low = at;
        else if (candidate->mark == MARK_BAD)
            found->high = at;
    }
    return TRUE;
}

static void add_change(const Search *search, ChangeKind kind, Range range, Gap gap)
{
    Change change = {kind,
                     link_at(range, range.low + 1)->commit,
                     link_at(range, range.high)->commit,
                     range.high - range.low,
                     range.merge,
                     gap.size};
    g_array_append_val(search->result->changes, change);
}

static double share_of(Gap part, Gap whole)
{
    return log1p(part.size.change) / log1p(whole.size.change);
}

/* So does an interval that is not known. */
static gboolean may_explain_half(Gap part, Gap whole)
{
    double furthest = whole.size.change > 0 ? part.size.high : part.size.low;
    return !(log1p(furthest) / log1p(whole.size.change) < 0.5);
}

static gboolean search_range(Search *search, Range range, Gap gap, GError **error);

/* A merge is to blame itself unless its branch has most of the change. A branch that cannot be measured has none. */
static gboolean search_branch(Search *search, Range found, Gap gap, gboolean *has_it, GError **error)
{
    const Link *merge = link_at(found, found.high);
    const char *top = search->job->top;
    g_autofree char *base =
        git_run(top, NAMES("merge-base", link_at(found, found.low)->commit.id, merge->merged), NULL);
    g_autoptr(GArray) line = base ? lineage_between(top, base, merge->merged, NULL) : NULL;
    Range branch = {line, 0, line ? line->len - 1 : 0, found.merge.id ? found.merge : merge->commit};
    Gap own = {0};
    *has_it = line && compare_ends(search, branch, &own, NULL) && own.call == gap.call && share_of(own, gap) > 0.5;
    if (search->job->control->stop)
        return fail_run(error, "it was interrupted");
    return !*has_it || search_range(search, branch, own, error);
}

static gboolean add_found(Search *search, Range found, Gap gap, GError **error)
{
    gboolean is_single = found.high - found.low == 1;
    gboolean is_in_branch = FALSE;
    if (is_single && link_at(found, found.high)->merged && !search_branch(search, found, gap, &is_in_branch, error))
        return FALSE;
    if (!is_in_branch)
        add_change(search, is_single ? CHANGE_AT_COMMIT : CHANGE_AMONG_SKIPPED, found, gap);
    return TRUE;
}

static gboolean search_rest(Search *search, Range rest, Gap whole, GError **error)
{
    Gap gap = {0};
    if (rest.low == rest.high)
        return TRUE;
    if (!compare_ends(search, rest, &gap, error))
        return FALSE;
    return gap.call != whole.call || share_of(gap, whole) < EXPLAINS_LITTLE / 2 ||
           search_range(search, rest, gap, error);
}

/* The range's ends differ by GAP. */
static gboolean search_range(Search *search, Range range, Gap gap, GError **error)
{
    Range found = range;
    Gap own = gap;
    if (range.high - range.low > 1 && ++search->searches > 2 * MOST_CHANGES) {
        add_change(search, CHANGE_GRADUAL, range, gap);
        return TRUE;
    }
    if (!narrow(search, range, &found, error))
        return FALSE;
    if (found.high - found.low < range.high - range.low && !compare_ends(search, found, &own, error))
        return FALSE;
    if (own.call == CALL_UNRESOLVED && may_explain_half(own, gap)) {
        add_change(search, CHANGE_UNCONFIRMED, found, own);
        return TRUE;
    }
    if (own.call != gap.call || share_of(own, gap) < EXPLAINS_LITTLE) {
        add_change(search, CHANGE_GRADUAL, range, gap);
        return TRUE;
    }
    gboolean has_more = share_of(own, gap) < EXPLAINS_ALL;
    return (!has_more || search_rest(search, part_of(range, range.low, found.low), gap, error)) &&
           add_found(search, found, own, error) &&
           (!has_more || search_rest(search, part_of(range, found.high, range.high), gap, error));
}

static gboolean check(const BisectJob *job, GError **error)
{
    g_autoptr(GArray) line = lineage_between(job->top, job->good, job->bad, error);
    if (line && job->request->workloads->len != 1)
        return fail_input(error, "a bisection follows one command, Python file or scenario; put a command in quotes");
    g_autoptr(Request) request =
        line ? bisect_step_request(job, NAMES(job->good, job->bad, job->bad), NULL, 0.01, error) : NULL;
    g_autoptr(Plan) plan = request ? request_plan(request, NULL, error) : NULL;
    return plan &&
           (plan->groups->len == 1 || fail_input(error, "a bisection follows one scenario; choose it with --scenario"));
}

char *bisect_begin(const Request *request, const char *good, const char *bad, char **words, GError **error)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *top = repository_find(here, error);
    g_autofree char *good_id = top ? repository_resolve(top, good, error) : NULL;
    g_autofree char *bad_id = good_id ? repository_resolve(top, bad, error) : NULL;
    if (top && !good_id && g_file_test(good, G_FILE_TEST_IS_REGULAR))
        g_prefix_error(error, "give GOOD and BAD before the command: ");
    if (!bad_id || !check(&(BisectJob){request, top, "", .good = good_id, .bad = bad_id}, error))
        return NULL;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *created = g_date_time_format_iso8601(now);
    return bisection_file_create(request->record, &(BisectionFile){here, good_id, bad_id, words, created}, error);
}

static gboolean search_all(const BisectJob *job, Bisection *result, GError **error)
{
    g_autoptr(GArray) line = check(job, error) ? lineage_between(job->top, job->good, job->bad, error) : NULL;
    if (!line)
        return FALSE;
    Range all = {line, 0, line->len - 1, {NULL, NULL}};
    result->good = link_at(all, all.low)->commit;
    result->bad = link_at(all, all.high)->commit;
    Search search = {job, result, .alpha = 0.05 / MAX(ceil(log2(all.high)), 1)};
    Gap whole = {0};
    if (!compare_ends(&search, all, &whole, error)) {
        if (!job->control->stop)
            g_prefix_error(error, "GOOD (%.12s) and BAD (%.12s) must both work, but ", job->good, job->bad);
        return FALSE;
    }
    result->call = whole.call;
    result->whole = whole.size;
    return !is_difference(whole.call) || result->only_in_total || search_range(&search, all, whole, error);
}

Bisection *bisect_run(BisectJob job, GError **error)
{
    g_auto(BisectionFile) file = {0};
    g_autofree char *top = bisection_file_read(job.folder, &file, error) ? repository_find(file.folder, error) : NULL;
    int lock = top ? store_lock(job.folder, error) : -1;
    if (lock < 0)
        return NULL;
    job.top = top;
    job.good = file.good;
    job.bad = file.bad;
    g_autoptr(Bisection) result = bisection_new();
    g_autoptr(GError) failure = NULL;
    result->is_over = search_all(&job, result, &failure) || !job.control->stop;
    result->failure = failure && result->is_over ? text_intern(failure->message) : NULL;
    if (result->range) /* else what an earlier pass found is worth more */
        findings_save(job.folder, result, failure ? NULL : &failure);
    close(lock);
    if (!failure)
        return g_steal_pointer(&result);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}
