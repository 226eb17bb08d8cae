#include "views/choices.h"

#include "background.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "plan/catalog.h"
#include "plan/preset.h"
#include "plan/variants.h"
#include "probe/energy.h"
#include "probe/machine.h"
#include "runner/available.h"
#include "views/estimate.h"

static const ItemKind *const kinds[SECTION_COUNT] = {
    [SECTION_CONTEXT] = &context_kind, [SECTION_CONDITION] = &condition_kind, [SECTION_SCENARIO] = &scenario_kind};

static struct {
    Plan *plan;
    gboolean changed;
    GPtrArray *offers[SECTION_COUNT];
    guint checks; /* of availability that were started: only the last one's answer counts */
    gboolean check_owed;
} state;

static void offer_free(Offer *offer)
{
    if (offer->item)
        offer->kind->free(offer->item);
    g_free(offer->name);
    g_free(offer->description);
    g_free(offer->trouble);
    g_free(offer);
}

static Offer *add_offer(Section section, const char *name, const char *description, const GError *trouble)
{
    Offer *offer = item_find(state.offers[section], name);
    if (offer)
        g_ptr_array_remove(state.offers[section], offer);
    offer = g_new(Offer, 1);
    *offer = (Offer){g_strdup(name), g_strdup(description), trouble ? g_strdup(trouble->message) : NULL,
                     .kind = kinds[section]};
    g_ptr_array_add(state.offers[section], offer);
    return offer;
}

static void offer_item(Section section, const Item *item)
{
    const Scenario *scenario = section == SECTION_SCENARIO ? (const Scenario *)item : NULL;
    g_autofree char *runs =
        scenario && scenario->workload.text ? g_strconcat("Runs: ", scenario->workload.text, NULL) : NULL;
    Offer *offer = item_find(state.offers[section], item->name);
    if (!offer)
        offer = add_offer(section, item->name, text_or(item->description, runs), NULL);
    else if (offer->item)
        offer->kind->free(offer->item);
    offer->item = item_copy(kinds[section], item);
}

static void offer_items(Section section)
{
    g_auto(GStrv) names = catalog_names(kinds[section]->plural);
    g_autoptr(GPtrArray) later = item_list_new(kinds[section]); /* framework scenarios, which many cannot run */
    for (char **name = names; *name; name++) {
        g_autoptr(GPtrArray) items = item_list_new(kinds[section]);
        g_autoptr(GError) trouble = NULL;
        if (!catalog_add(kinds[section], *name, items, &trouble))
            add_offer(section, *name, NULL, trouble);
        else if (section == SECTION_SCENARIO &&
                 ((const Scenario *)items->pdata[0])->workload.framework != FRAMEWORK_NATIVE)
            g_ptr_array_extend_and_steal(later, g_steal_pointer(&items));
        else
            FOR_EACH (Item, item, items)
                offer_item(section, item);
    }
    FOR_EACH (Item, item, later)
        offer_item(section, item);
    FOR_EACH (Item, item, plan_items(state.plan, kinds[section]))
        offer_item(section, item);
}

static void offer_threads(int threads)
{
    int cpus = machine_usable_cpus();
    g_autofree char *description =
        g_strdup_printf("Ask each library for %s.%s", format_counted(threads, "thread").s,
                        threads > cpus ? " That is more than the CPUs that may be used, so it is oversubscribed." : "");
    if (!item_find(state.offers[SECTION_THREADS], format_exact(threads).s))
        add_offer(SECTION_THREADS, format_exact(threads).s, description, NULL)->threads = threads;
}

typedef struct {
    guint number;
    Plan *plan; /* with every scenario on offer */
    GPtrArray *troubles;
} Check;

static void check_scenarios(void *data, Control *control)
{
    Check *check = data;
    const Context *context = check->plan->contexts->pdata[0];
    FOR_EACH (Scenario, scenario, check->plan->scenarios) {
        g_autoptr(GError) trouble = NULL;
        if (!context->launcher && !control->stop)
            available_scenario(check->plan, context, scenario, &trouble);
        g_ptr_array_add(check->troubles, trouble ? g_strdup(trouble->message) : NULL);
    }
}

static void scenarios_checked(void *data, gboolean gave_way)
{
    g_autofree Check *check = data;
    gboolean latest = check->number == state.checks;
    if (latest && gave_way)
        state.check_owed = TRUE;
    for (guint i = 0; i < check->troubles->len && latest && !gave_way; i++) {
        Offer *offer =
            item_find(state.offers[SECTION_SCENARIO], ((const Item *)check->plan->scenarios->pdata[i])->name);
        text_take(&offer->trouble, g_strdup(check->troubles->pdata[i]));
    }
    g_ptr_array_unref(check->troubles);
    plan_free(check->plan);
    estimate_forget_summary();
}

static void check_availability(void)
{
    Check check = {++state.checks, NULL, NULL};
    state.check_owed = !background_may_start();
    if (state.check_owed || state.plan->contexts->len == 0)
        return;
    check.plan = plan_copy(state.plan);
    check.troubles = g_ptr_array_new_with_free_func(g_free);
    plan_replace_items(check.plan, &scenario_kind, item_list_new(&scenario_kind));
    FOR_EACH (Offer, offer, state.offers[SECTION_SCENARIO])
        if (offer->item)
            g_ptr_array_add(check.plan->scenarios, item_copy(&scenario_kind, offer->item));
    background_start(check_scenarios, scenarios_checked, g_memdup2(&check, sizeof check));
}

static void offer_all_but_presets(void)
{
    for (Section section = SECTION_CONTEXT; section < SECTION_COUNT; section++) {
        g_ptr_array_set_size(state.offers[section], 0);
        if (kinds[section])
            offer_items(section);
    }
    for (int threads = 1; threads <= MAX(machine_usable_cpus(), 4); threads *= 2)
        offer_threads(threads);
    offer_threads(machine_usable_cpus());
    for (guint i = 0; state.plan->threads && i < state.plan->threads->len; i++)
        offer_threads(g_array_index(state.plan->threads, int, i));
    g_autoptr(GError) trouble = NULL;
    meter_free(meter_open(&trouble));
    add_offer(SECTION_ENERGY, "meter energy",
              "Read the CPU packages' RAPL counters around each run, after measuring their idle power.", trouble);
    check_availability();
    estimate_forget_summary();
}

void choices_reload(void)
{
    g_auto(GStrv) names = catalog_names("presets");
    g_ptr_array_set_size(state.offers[SECTION_PRESET], 0);
    for (char **name = names; *name; name++) {
        g_autoptr(GError) trouble = NULL;
        g_autoptr(Plan) preset = plan_load(*name, &trouble);
        add_offer(SECTION_PRESET, *name, preset ? preset->description : NULL, trouble);
        GPtrArray *presets = state.offers[SECTION_PRESET];
        if (g_str_equal(*name, "quick"))
            g_ptr_array_insert(presets, 0, g_ptr_array_steal_index(presets, presets->len - 1));
    }
}

void choices_reload_items(void)
{
    if (state.plan)
        offer_all_but_presets();
}

const GPtrArray *choices_offers(Section section)
{
    if (!state.offers[0]) {
        for (int i = 0; i < SECTION_COUNT; i++)
            state.offers[i] = g_ptr_array_new_with_free_func((GDestroyNotify)offer_free);
        choices_reload();
        state.plan = plan_load("quick", NULL);
        state.plan = state.plan ? state.plan : plan_new(NULL);
        if (state.plan)
            offer_all_but_presets();
    }
    return state.offers[section];
}

const Plan *choices_plan(void)
{
    choices_offers(SECTION_PRESET);
    return state.plan;
}

gboolean choices_changed(void)
{
    return state.changed;
}

static int thread_index(int threads)
{
    for (guint i = 0; state.plan->threads && i < state.plan->threads->len; i++)
        if (g_array_index(state.plan->threads, int, i) == threads)
            return (int)i;
    return -1;
}

gboolean choices_has(Section section, const Offer *offer)
{
    if (kinds[section])
        return item_find(plan_items(state.plan, kinds[section]), offer->name) != NULL;
    if (section == SECTION_PRESET)
        return g_strcmp0(state.plan->name, offer->name) == 0;
    return section == SECTION_ENERGY ? state.plan->energy.on : thread_index(offer->threads) >= 0;
}

static int by_count(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void toggle_threads(int threads)
{
    Plan *plan = state.plan;
    int index = thread_index(threads);
    if (!plan->threads)
        plan->threads = g_array_new(FALSE, FALSE, sizeof(int));
    if (index >= 0)
        g_array_remove_index(plan->threads, index);
    else
        g_array_append_val(plan->threads, threads);
    g_array_sort(plan->threads, by_count);
    if (plan->threads->len == 0)
        g_clear_pointer(&plan->threads, g_array_unref);
}

static void note_change(Section section)
{
    state.changed = TRUE;
    if (section == SECTION_SCENARIO) {
        g_ptr_array_set_size(state.plan->groups, 0);
        plan_keep_choice(state.plan);
    }
    if (section == SECTION_CONTEXT)
        check_availability();
    estimate_forget_summary();
}

void choices_toggle(Section section, const Offer *offer)
{
    GPtrArray *items = kinds[section] ? plan_items(state.plan, kinds[section]) : NULL;
    if (section == SECTION_PRESET || (items && !offer->item))
        return;
    if (section == SECTION_THREADS)
        toggle_threads(offer->threads);
    else if (!items)
        state.plan->energy.on = !state.plan->energy.on;
    else if (!g_ptr_array_remove(items, item_find(items, offer->name)))
        g_ptr_array_add(items, item_copy(kinds[section], offer->item));
    note_change(section);
}

void choices_take(Section section, const Offer *offer)
{
    if (section != SECTION_PRESET) {
        if (offer->item)
            g_ptr_array_set_size(plan_items(state.plan, kinds[section]), 0);
        choices_toggle(section, offer);
        return;
    }
    Plan *preset = plan_load(offer->name, NULL);
    if (!preset)
        return;
    plan_free(state.plan);
    state.plan = preset;
    text_take(&preset->name, g_strdup(offer->name));
    state.changed = FALSE;
    offer_all_but_presets();
}

gboolean choices_type(const char *text, GError **error)
{
    Plan *plan = state.plan;
    g_autoptr(GPtrArray) typed = item_list_new(&scenario_kind);
    if (!scenarios_add_typed(typed, text, error))
        return FALSE;
    FOR_EACH (Item, item, typed)
        offer_item(SECTION_SCENARIO, item);
    plan_replace_items(plan, &scenario_kind, g_steal_pointer(&typed));
    /* Its cost is unknown, so a preset's sizes could mean days. */
    plan->executions = plan->sessions = plan->observations = 0;
    g_clear_pointer(&plan->threads, g_array_unref);
    note_change(SECTION_SCENARIO);
    check_availability();
    return TRUE;
}

gboolean choices_apply(const Request *request, GError **error)
{
    if (request->record)
        return fail_input(error, "the console keeps its records in one place, so it takes no --record here");
    Plan *changed = request_plan(request, state.plan, error);
    if (!changed)
        return FALSE;
    plan_free(state.plan);
    state.plan = changed;
    state.changed = TRUE;
    offer_all_but_presets();
    return TRUE;
}

const char *choices_summary(gboolean *runnable)
{
    if (state.check_owed)
        check_availability();
    const char *trouble = NULL;
    const char *name = NULL;
    FOR_EACH (Offer, offer, state.offers[SECTION_SCENARIO]) {
        if (offer->trouble && !trouble && choices_has(SECTION_SCENARIO, offer) &&
            !(state.plan->shrink && ((Scenario *)offer->item)->smaller)) {
            trouble = offer->trouble;
            name = offer->name;
        }
    }
    return estimate_summary(state.plan, name, trouble, runnable);
}

void choices_close(void)
{
    for (int i = 0; i < SECTION_COUNT; i++)
        g_clear_pointer(&state.offers[i], g_ptr_array_unref);
    g_clear_pointer(&state.plan, plan_free);
    estimate_close();
}
