#include "compare/labels.h"

#include <string.h>

#include "base/each.h"
#include "base/text.h"

enum { WIDEST = 40, LONG_START = 20, LONGEST_NAME = 100 };

typedef char *Word;

static gboolean share_a_suite(const Group *group)
{
    const Scenario *first = group->variants->pdata[0];
    const Scenario *second = group->variants->pdata[group->variants->len > 1];
    return g_strcmp0(first->workload.text, second->workload.text) == 0;
}

/* Its own name, which follows its letter. In a suite that is the group's, and a long command's is cut. */
static const char *text_of(const Scenario *variant, const Group *group)
{
    const char *after_letter = strstr(variant->name, ": ");
    const char *name = after_letter ? after_letter + 2 : variant->name;
    const char *typed = scenario_typed(variant);
    if (variant->workload.benchmark && !group->name && share_a_suite(group))
        return variant->workload.benchmark;
    return typed != variant->name && (group->name || strlen(typed) > LONGEST_NAME) ? typed : name;
}

static char *program_of(const char *text)
{
    text += strspn(text, " ");
    g_autofree char *first = g_strndup(text, strcspn(text, " "));
    return g_path_get_basename(first);
}

/* How many words all the lists share: from the start if STEP is 1, or from the end if it is -1. */
static int shared_words(const GPtrArray *lists, int step, int most)
{
    GStrv first = lists->pdata[0];
    int first_length = (int)g_strv_length(first);
    FOR_EACH (Word, words, lists) {
        int length = (int)g_strv_length(words);
        int count = 0;
        while (count < MIN(most, MIN(length, first_length) - 1) &&
               g_str_equal(words[step > 0 ? count : length - 1 - count],
                           first[step > 0 ? count : first_length - 1 - count]))
            count++;
        most = count;
    }
    return most;
}

/* 'gzip -9 -c big.txt' beside 'gzip -1 -c big.txt' is "gzip -9". A long start that all share is cut too. */
static void add_texts(GPtrArray *labels, const GPtrArray *variants, const Group *group)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    FOR_EACH (Scenario, variant, variants)
        g_ptr_array_add(lists, g_strsplit(text_of(variant, group), " ", -1));
    gboolean is_compound = strpbrk(text_of(variants->pdata[0], group), "|;&") != NULL; /* whose end may be the work */
    int end = is_compound ? 0 : shared_words(lists, -1, G_MAXINT);
    FOR_EACH (Word, words, lists)
        for (guint length = g_strv_length(words), i = length - end; i < length; i++)
            g_clear_pointer(&words[i], g_free);
    int start = shared_words(lists, 1, G_MAXINT);
    size_t start_length = 0;
    for (int i = 0; i < start; i++)
        start_length += strlen(((GStrv)lists->pdata[0])[i]) + 1;
    for (guint i = 0; i < variants->len; i++) {
        GStrv words = lists->pdata[i];
        int skipped = start_length > LONG_START ? start - 1 : 0;
        g_autofree char *text = g_strchomp(g_strjoinv(" ", words + skipped));
        const char *slash = start_length > LONG_START ? strrchr(words[skipped], '/') : NULL;
        g_string_assign(labels->pdata[i], slash ? text + (slash + 1 - words[skipped]) : text);
    }
}

/* Reports are shared, and environments hold secrets. */
static char *shown_variable(const char *setting)
{
    static const char SECRET[] = "^[^=]*(KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH|COOKIE)|://[^/]*@";
    if (g_regex_match_simple(SECRET, setting, G_REGEX_CASELESS, 0))
        return g_strdup_printf("%.*s set", (int)strcspn(setting, "="), setting);
    return g_strdup(setting);
}

typedef enum {
    OF_REVISION,
    OF_FOLDER,
    OF_INTERPRETER,
    OF_THREADS,
    OF_BATCH,
    OF_SHELL,
    OF_INPUT,
    OF_PREPARE,
    ASPECTS
} Aspect;

static char *aspect_of(const Scenario *variant, Aspect aspect)
{
    switch (aspect) {
    case OF_REVISION: return g_strdup(scenario_is_working_tree(variant) ? "here" : variant->revision);
    case OF_FOLDER:
        return variant->checkout ? NULL : g_strdup(g_strcmp0(variant->dir, ".") == 0 ? "here" : variant->dir);
    case OF_INTERPRETER: return g_strdup(variant->interpreter);
    case OF_THREADS: return variant->threads ? g_strdup(format_counted(variant->threads, "thread").s) : NULL;
    case OF_BATCH: return variant->workload.batch ? g_strdup_printf("batch %d", variant->workload.batch) : NULL;
    case OF_SHELL: return variant->shell_program ? g_strconcat("shell ", variant->shell_program, NULL) : NULL;
    case OF_INPUT: return variant->input ? g_strconcat("< ", variant->input, NULL) : NULL;
    default: return variant->prepare ? g_strconcat("after ", variant->prepare, NULL) : NULL;
    }
}

static gboolean all_distinct(const GPtrArray *labels)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (GString, label, labels)
        if (!g_hash_table_add(seen, label->str))
            return FALSE;
    return TRUE;
}

static void add_aspect(GPtrArray *labels, const GPtrArray *variants, Aspect aspect)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    gboolean differ = FALSE;
    FOR_EACH (Scenario, variant, variants) {
        g_ptr_array_add(values, aspect_of(variant, aspect));
        differ = differ || g_strcmp0(values->pdata[0], values->pdata[values->len - 1]) != 0;
    }
    for (guint i = 0; differ && i < variants->len; i++)
        if (values->pdata[i])
            text_list_add(labels->pdata[i], ", ", "%s", (const char *)values->pdata[i]);
}

static char **pairs_of(const Scenario *variant, gboolean parameters)
{
    static char *none[] = {NULL};
    char **pairs = parameters ? variant->workload.parameters : variant->env;
    return pairs ? pairs : none;
}

/* The variables, or else the PARAMETERS, that not all have alike. */
static void add_pairs(GPtrArray *labels, const GPtrArray *variants, gboolean parameters)
{
    for (guint i = 0; i < variants->len; i++) {
        for (char **pair = pairs_of(variants->pdata[i], parameters); *pair; pair++) {
            guint sharing = 0;
            while (sharing < variants->len &&
                   g_strv_contains((const char *const *)pairs_of(variants->pdata[sharing], parameters), *pair))
                sharing++;
            g_autofree char *shown = shown_variable(*pair);
            if (sharing < variants->len)
                text_list_add(labels->pdata[i], ", ", "%s", shown);
        }
    }
}

/* It says no more than it must: first what is run, and then one kind of setting after another. */
static void tell_apart(GPtrArray *labels, const GPtrArray *variants, const Group *group)
{
    gboolean same_text = TRUE;
    FOR_EACH (Scenario, variant, variants)
        same_text = same_text && g_str_equal(text_of(variant, group), text_of(variants->pdata[0], group));
    if (!same_text)
        add_texts(labels, variants, group);
    for (Aspect aspect = 0; aspect < ASPECTS; aspect++) {
        if (aspect == OF_SHELL && !all_distinct(labels))
            add_pairs(labels, variants, FALSE);
        if (!all_distinct(labels))
            add_aspect(labels, variants, aspect);
    }
    if (!all_distinct(labels))
        add_pairs(labels, variants, TRUE);
}

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

GStrv labels_of(const Group *group)
{
    g_autoptr(GPtrArray) variants = g_ptr_array_new();
    g_autoptr(GPtrArray) told = g_ptr_array_new_with_free_func(free_string);
    FOR_EACH (Scenario, variant, group->variants) {
        if (!variant->is_control) {
            g_ptr_array_add(variants, variant);
            g_ptr_array_add(told, g_string_new(NULL));
        }
    }
    if (variants->len)
        tell_apart(told, variants, group);
    GStrv labels = g_new0(char *, group->variants->len + 1);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autofree const char **plain = g_new(const char *, group->variants->len);
    for (guint i = 0, next = 0; i < group->variants->len; i++) {
        const Scenario *variant = group->variants->pdata[i];
        g_autofree char *twin = variant->is_control ? g_strconcat(i ? plain[0] : "", " (twin)", NULL) : NULL;
        g_autofree char *program = program_of(text_of(variant, group));
        const char *derived = twin ? twin : text_or(((GString *)told->pdata[next++])->str, program);
        g_autofree char *fitted = variant->label ? text_clean(variant->label) : text_fit(derived, WIDEST);
        plain[i] = g_intern_string(fitted);
        g_hash_table_insert(counts, (void *)plain[i], GINT_TO_POINTER(1 + g_hash_table_contains(counts, plain[i])));
    }
    for (guint i = 0; i < group->variants->len; i++) {
        gboolean shared = GPOINTER_TO_INT(g_hash_table_lookup(counts, plain[i])) > 1;
        labels[i] = shared ? g_strdup_printf("%s #%u", plain[i], i + 1) : g_strdup(plain[i]);
    }
    return labels;
}
