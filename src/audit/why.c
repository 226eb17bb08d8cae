#include "audit/why.h"

#include <glib/gstdio.h>

#include "audit/analysis.h"
#include "base/each.h"
#include "base/text.h"
#include "model/facts.h"
#include "plan/method.h"
#include "record/planned.h"
#include "record/reader.h"
#include "record/store.h"

enum { MOST_EARLIER = 3, MOST_RECORDS_SEARCHED = 200, LARGEST_EARLIER_BYTES = 20 << 20 };

static double floor_of(const Series *series)
{
    g_autoptr(Analysis) analysis = analysis_new(series, LENS_DEFAULT);
    return analysis->blocks < (size_t)method()->least_blocks ? NAN : analysis->noise_floor;
}

const Series *why_noisiest(const GPtrArray *all)
{
    const Series *noisiest = all->pdata[0];
    double highest = -1;
    FOR_EACH (Series, series, all) {
        double floor = floor_of(series);
        if (floor > highest) {
            highest = floor;
            noisiest = series;
        }
    }
    return noisiest;
}

/* A comparison's budget does not end before it has its least rounds. */
static double seconds_for(PairNoise pairs)
{
    return fmax(method_compare_number("budget"), method_compare_number("least_blocks") * pairs.seconds);
}

double why_seconds_to_resolve(PairNoise noise, double difference)
{
    double seconds = pair_noise_seconds(noise, difference);
    double least = fmin(method_compare_number("proof_blocks") * noise.seconds, method_compare_number("least_time"));
    return isnan(seconds) ? NAN : fmax(seconds, least);
}

double why_pairs_resolve(const Series *series, double *seconds)
{
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, (void *)series);
    PairNoise pairs = pair_noise_of(one);
    *seconds = seconds_for(pairs);
    return pair_noise_resolves(pairs, *seconds);
}

static gboolean is_survey(const Record *record)
{
    return record && plan_surveys(record->plan);
}

static const Series *subject_of(const Series *series, const Record *record)
{
    return is_survey(record) ? planned_variant(record, record->plan->scenarios->pdata[0]) : series;
}

/* Pinning may choose another kind of core, so those runs are not neighbours in kind. */
static void gather_survey(const Record *record, GPtrArray *plain, GPtrArray *neighbours)
{
    FOR_EACH (Scenario, scenario, record->plan->scenarios) {
        void *series = (void *)planned_variant(record, scenario);
        if (scenario->remedy.kind == REMEDY_NONE)
            g_ptr_array_add(plain, series);
        if (scenario->remedy.kind != REMEDY_PIN)
            g_ptr_array_add(neighbours, series);
    }
}

static PairNoise duet_noise(const Record *record)
{
    const Condition *duet = is_survey(record) ? plan_duet_condition(record->plan) : NULL;
    if (!duet)
        return (PairNoise){NAN, NAN, NAN, NAN};
    void **scenarios = record->plan->scenarios->pdata;
    return pair_noise_of_duet(
        (const Series *[]){planned_under(record, scenarios[0], duet), planned_under(record, scenarios[1], duet)});
}

static void take_notes(Why *why, const Series *series, const Record *record)
{
    for (guint i = 0; i < record->progress->len; i++) {
        const Progress *progress = record_progress(record, i);
        if (text_intern(progress->context->name) != series->given.context)
            continue;
        text_take(&why->programs, record_rivals(progress, 0));
        FOR_EACH (Note, note, progress->notes->all)
            if (note->kind == NOTE_SETTING)
                g_ptr_array_add(why->settings, g_memdup2(note, sizeof *note));
    }
}

Why *why_new(const Series *series, const Record *record)
{
    series = subject_of(series, record);
    g_autoptr(GPtrArray) plain = g_ptr_array_new();
    g_autoptr(GPtrArray) neighbours = g_ptr_array_new();
    if (is_survey(record)) {
        gather_survey(record, plain, neighbours);
    } else {
        g_ptr_array_add(plain, (void *)series);
        g_ptr_array_add(neighbours, (void *)series);
    }
    Why *why = g_new(Why, 1);
    *why = (Why){
        .workload = g_strdup(series->id.scenario),
        .variant = text_intern(series->variant),
        .rival = text_intern(series->rival),
        .is_command = series->is_command,
        .is_survey = is_survey(record),
        .runs = series->blocks->len,
        .floor = floor_of(series),
        .floor_seconds = 2 * facts_of(series).block_seconds,
        .pairs = pair_noise_of(plain),
        .duet = duet_noise(record),
        .sources = sources_of(plain, neighbours),
        .programs = g_strdup(""),
        .remedies = remedies_try(plain, record),
        .settings = g_ptr_array_new_with_free_func(g_free),
        .earlier = g_array_new(FALSE, FALSE, sizeof(EarlierFloor)),
    };
    why->seconds = seconds_for(why->pairs);
    if (record)
        take_notes(why, series, record);
    return why;
}

void why_free(Why *why)
{
    g_free(why->workload);
    g_free(why->programs);
    g_array_unref(why->remedies);
    g_ptr_array_unref(why->settings);
    g_array_unref(why->earlier);
    g_free(why);
}

static gboolean may_hold(const Record *earlier, const Series *series, const Record *record)
{
    GStatBuf attempts;
    return !plan_compares(earlier->plan) && g_strcmp0(earlier->created, record->created) < 0 &&
           item_find(earlier->plan->scenarios, series->given.scenario) &&
           g_stat(earlier->files[FILE_ATTEMPTS].path, &attempts) == 0 && attempts.st_size <= LARGEST_EARLIER_BYTES;
}

static double floor_in(const Study *earlier, const Identity *id)
{
    const GPtrArray *namesakes = study_namesakes(earlier, id->scenario);
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        const Series *other = namesakes->pdata[i];
        if (other->given.machine == id->machine && other->given.context == id->context &&
            other->given.threads == id->threads && other->given.folder == id->folder)
            return floor_of(other);
    }
    return NAN;
}

void why_look_back(Why *why, const Series *series, const Record *record)
{
    series = subject_of(series, record);
    g_auto(GStrv) folders = store_list();
    for (guint i = 0; record && folders[i] && i < MOST_RECORDS_SEARCHED && why->earlier->len < MOST_EARLIER; i++) {
        g_autoptr(Record) earlier = record_open(folders[i], NULL);
        if (!earlier || !may_hold(earlier, series, record) || !record_update(earlier, NULL))
            continue;
        gboolean same_day = strncmp(earlier->created, record->created, strlen("2000-01-01")) == 0;
        EarlierFloor found = {floor_in(earlier->study, &series->given), format_short("%.10s", earlier->created)};
        if (same_day && strlen(earlier->created) > strlen("2000-01-01T"))
            found.when = format_short("%.5s", earlier->created + strlen("2000-01-01T"));
        if (!isnan(found.floor))
            g_array_append_val(why->earlier, found);
    }
}
