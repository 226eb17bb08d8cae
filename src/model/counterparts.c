#include "model/counterparts.h"

#include "base/each.h"
#include "model/study.h"

/* Each side numbers its namesakes by itself, so the names as given count for most. 0 for no namesake. */
static int likeness(const Series *series, const Series *other)
{
    const Identity *a = &series->given;
    const Identity *b = &other->given;
    if (a->scenario != b->scenario || a->threads != b->threads)
        return 0;
    const gboolean traits[] = {a->condition == b->condition && a->context == b->context,
                               a->machine == b->machine,
                               a->definition == b->definition,
                               a->software == b->software,
                               a->folder == b->folder,
                               series->id.scenario == other->id.scenario && series->id.context == other->id.context};
    int score = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++)
        score = 2 * score + traits[i];
    return score;
}

/* Lists of SERIES by their interned name, or stem. */
static GHashTable *index_by(const GPtrArray *series, gboolean stem)
{
    GHashTable *index = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (Series, one, series) {
        void *key = (void *)(stem ? one->stem : one->given.scenario);
        if (!g_hash_table_contains(index, key))
            g_hash_table_insert(index, key, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(index, key), one);
    }
    return index;
}

static Series *only_one(const GPtrArray *series)
{
    return series && series->len == 1 ? series->pdata[0] : NULL;
}

GHashTable *counterparts_find(const GPtrArray *baselines, const GPtrArray *candidates)
{
    GHashTable *counterparts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_name = index_by(candidates, FALSE);
    g_autoptr(GHashTable) by_stem = index_by(candidates, TRUE);
    g_autoptr(GHashTable) own_stems = index_by(baselines, TRUE);
    FOR_EACH (Series, series, baselines) {
        const GPtrArray *namesakes = g_hash_table_lookup(by_name, series->given.scenario);
        Series *found = NULL;
        int best = 0;
        for (guint i = 0; namesakes && i < namesakes->len; i++) {
            int score = likeness(series, namesakes->pdata[i]);
            if (score >= best)
                found = score > best ? namesakes->pdata[i] : NULL;
            best = MAX(best, score);
        }
        /* The sides may differ in just a parameter, such as the revision. */
        if (best == 0 && series->stem && only_one(g_hash_table_lookup(own_stems, series->stem)))
            found = only_one(g_hash_table_lookup(by_stem, series->stem));
        if (only_one(baselines) && only_one(candidates))
            found = only_one(candidates);
        g_hash_table_insert(counterparts, series, found);
    }
    return counterparts;
}
