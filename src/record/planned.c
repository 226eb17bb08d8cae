#include "record/planned.h"

#include <string.h>

#include "base/each.h"
#include "base/text.h"
#include "record/manifest.h"

static char *planned_key(const char *context, const char *condition, const char *scenario, int threads)
{
    return g_strdup_printf("%s\n%s\n%s\n%d", context, condition, scenario, threads);
}

/* It leaves out where the work was done, so that two checkouts run the same benchmark. */
static void add_definition(GChecksum *digest, const ItemKind *kind, const void *item)
{
    g_autoptr(Node) fields = schema_write(kind->fields, item);
    node_remove(fields, NAMES("description", "limits", "timeout", "smaller", "heartbeat", "values", "dir", "origin",
                              "suite", "revision", "checkout", "borrowed"));
    g_autofree char *text = node_emit(fields);
    g_checksum_update(digest, (const guchar *)text, -1);
}

static void add_option(GString *words, const char *option, const char *value)
{
    g_autofree char *word = value ? text_shell_word(value) : NULL;
    if (word)
        text_list_add(words, " ", "%s%s", option, word);
}

static char *how_to_compare(const Scenario *scenario)
{
    const Workload *workload = &scenario->workload;
    const char *benchmark = workload->results ? NULL : workload->benchmark;
    g_autofree char *typed = g_strconcat(scenario_typed(scenario), benchmark ? "::" : NULL, benchmark, NULL);
    GString *words = g_string_new(NULL);
    add_option(words, "--harness ", workload->harness ? harness_names[workload->harness] : NULL);
    add_option(words, "--results ", workload->results);
    add_option(words, "--time-from ", workload->time_from);
    add_option(words, "--unit ", workload->unit);
    add_option(words, workload->kind == WORKLOAD_PYTHON ? "--python " : "", typed);
    return g_string_free(words, FALSE);
}

static void describe_series(Series *series, const Plan *plan, const Planned *planned)
{
    const Scenario *scenario = planned->scenario;
    const Context *context = plan->contexts->pdata[planned->context];
    g_autofree char *role = scenario_role(scenario);
    gboolean is_python = scenario->workload.kind == WORKLOAD_PYTHON;
    g_autofree char *variant = how_to_compare(scenario);
    series->role = g_intern_string(role);
    series->variant = text_intern(variant);
    series->is_command = scenario_is_command(scenario);
    if (!series->is_command && !scenario->workload.harness)
        series->rival = is_python ? "--dir OLD --dir NEW" : "NEW_SCENARIO";
    series->work = workload_work(&scenario->workload);
    series->gate = planned->condition->gate.threshold;
    series->warmup = plan_warmup(plan, planned->condition, scenario);
    series->synthetic_load = context->load_busy > 0;
    series->energy_warmups = MAX(plan->energy.warmup, 0);
    series->target = 0;
    series->latest = g_array_new(FALSE, FALSE, sizeof(Attempt));
}

static void plan_series(Record *record, guint context_index, const Condition *condition, Configuration configuration)
{
    const Plan *plan = record->plan;
    const Context *context = plan->contexts->pdata[context_index];
    const Scenario *scenario = configuration.scenario;
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    add_definition(digest, &context_kind, context);
    add_definition(digest, &condition_kind, condition);
    add_definition(digest, &scenario_kind, scenario);
    g_autofree char *folder = scenario_is_users(scenario) ? plan_folder_of(plan, scenario) : NULL;
    Identity id = {context->name,
                   condition->name,
                   scenario->name,
                   configuration.threads,
                   .definition = g_checksum_get_string(digest),
                   .folder = folder};
    Planned *planned = g_new(Planned, 1);
    *planned = (Planned){study_series(record->study, id), g_ptr_array_new(), condition, scenario, context_index, NULL};
    if (!planned->series->latest)
        describe_series(planned->series, plan, planned);
    g_autofree char *manifest = g_build_filename(record->folder, MANIFEST_NAME, NULL);
    planned->series->manifest = plan_compares(plan) ? NULL : g_intern_string(manifest);
    double blocks = plan->executions * (double)plan->sessions;
    if (plan_compares(plan))
        blocks = plan_round_count(plan) ? (double)plan_round_count(plan) : NAN;
    if (plan_surveys(plan))
        blocks = NAN;
    planned->series->target = blocks * plan_observations(plan, scenario);
    g_hash_table_replace(record->planned, planned_key(id.context, id.condition, id.scenario, id.threads), planned);
}

static void planned_free(Planned *planned)
{
    g_ptr_array_unref(planned->placed);
    g_free(planned);
}

void planned_add_all(Record *record)
{
    record->planned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)planned_free);
    g_autoptr(GArray) configurations = plan_configurations(record->plan);
    for (guint context = 0; context < record->plan->contexts->len; context++)
        FOR_EACH (Condition, condition, record->plan->conditions)
            for (guint i = 0; i < configurations->len; i++)
                if (!condition->duet || !g_array_index(configurations, Configuration, i).scenario->remedy.kind)
                    plan_series(record, context, condition, g_array_index(configurations, Configuration, i));
}

Planned *planned_find(const Record *record, const char *context, const char *condition, const char *scenario,
                      int threads)
{
    g_autofree char *key = planned_key(context, condition, scenario, threads);
    return g_hash_table_lookup(record->planned, key);
}

const Series *planned_variant(const Record *record, const Scenario *variant)
{
    return planned_under(record, variant, record->plan->conditions->pdata[0]);
}

const Series *planned_under(const Record *record, const Scenario *variant, const Condition *condition)
{
    const Plan *plan = record->plan;
    const Item *context = plan->contexts->pdata[0];
    int threads = plan_configuration(plan, variant).threads;
    return planned_find(record, context->name, condition->name, variant->name, threads)->series;
}

/* Whether FULL says all that PART does. A block may end before its worker has spoken or its programs are hashed. */
static gboolean tells_no_less(const char *full, const char *part)
{
    if (full == part || !*part)
        return TRUE;
    return g_str_has_prefix(full, part) && g_str_has_prefix(full + strlen(part), ", program ");
}

static void settle(Series *series, const Record *record, const Planned *planned, const char *machine,
                   const char *software)
{
    const Notes *notes = record_progress(record, planned->context)->notes;
    if (*series->id.folder && !*series->id.commit)
        series->id.commit = series->given.commit =
            text_intern(notes_value(notes, NOTE_COMMIT, text_or(planned->scenario->dir, ".")));
    series->id.machine = series->given.machine = machine;
    if (*software && tells_no_less(software, series->id.software))
        series->id.software = series->given.software = series->versions = software;
}

Series *planned_series(Record *record, Planned *planned, const char *machine, const char *software)
{
    for (guint i = planned->placed->len; i-- > 0;) {
        Series *series = planned->placed->pdata[i];
        const char *own = series->id.software;
        if (series->id.machine == machine && (tells_no_less(own, software) || tells_no_less(software, own))) {
            settle(series, record, planned, machine, software);
            return series;
        }
    }
    Series *series = planned->series;
    if (planned->placed->len) {
        Identity id = series->given;
        id.machine = machine;
        id.software = software;
        series = study_series(record->study, id);
    }
    if (!series->latest)
        describe_series(series, record->plan, planned);
    settle(series, record, planned, machine, software);
    g_ptr_array_add(planned->placed, series);
    return series;
}
