#include "conduct/lineage.h"

#include <string.h>

#include "base/error.h"
#include "base/git.h"
#include "base/text.h"

static gboolean descends_from(const char *top, const char *commit, const char *ancestor)
{
    return git_succeeds(top, NAMES("merge-base", "--is-ancestor", ancestor, commit), NULL);
}

static gboolean check_order(const char *top, const char *good, const char *bad, GError **error)
{
    if (g_str_equal(good, bad))
        return fail_input(error, "GOOD and BAD are the same commit");
    if (descends_from(top, bad, good))
        return TRUE;
    if (descends_from(top, good, bad))
        return fail_input(error, "GOOD is the later of the two; give the earlier first, even to find an improvement");
    g_autofree char *base = git_run(top, NAMES("merge-base", good, bad), NULL);
    if (base)
        return fail_input(error, "BAD does not descend from GOOD; they part at %.12s, so give that as GOOD", base);
    return fail_input(error, "GOOD and BAD have no history in common; in a shallow clone, run: git fetch --unshallow");
}

/* Each line is "ID PARENT...\tSUBJECT". */
static GStrv describe(const char *top, const char *option, const char *commits, GError **error)
{
    return git_lines(top, NAMES("log", "--no-show-signature", "--format=%H %P%x09%s", option, commits, "--"), error);
}

static void add_to_table(GHashTable *by_id, char **lines)
{
    for (; *lines; lines++)
        g_hash_table_insert(by_id, g_strndup(*lines, strcspn(*lines, " \t")), *lines);
}

/* Returns the id of its first parent that is in the table, or NULL. */
static const char *add_link(GArray *line, const char *described, GHashTable *by_id)
{
    g_auto(GStrv) parts = g_strsplit(described, "\t", 2);
    g_auto(GStrv) ids = g_strsplit(g_strchomp(parts[0]), " ", -1);
    Link link = {{g_intern_string(ids[0]), text_intern(parts[1])}, NULL, MARK_UNKNOWN};
    const char *previous = NULL;
    for (char **parent = ids + 1; *parent; parent++) {
        if (!previous && g_hash_table_contains(by_id, *parent))
            previous = g_intern_string(*parent);
        else if (!link.merged)
            link.merged = g_intern_string(*parent);
    }
    g_array_append_val(line, link);
    return previous;
}

GArray *lineage_between(const char *top, const char *good, const char *bad, GError **error)
{
    g_autofree char *range = g_strconcat(good, "..", bad, NULL);
    g_auto(GStrv) later = check_order(top, good, bad, error) ? describe(top, "--ancestry-path", range, error) : NULL;
    g_auto(GStrv) first = later ? describe(top, "--max-count=1", good, error) : NULL;
    if (!first)
        return NULL;
    g_autoptr(GHashTable) by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_to_table(by_id, later);
    add_to_table(by_id, first);
    g_autoptr(GArray) backwards = g_array_new(FALSE, FALSE, sizeof(Link));
    for (const char *id = bad; id;)
        id = add_link(backwards, g_hash_table_lookup(by_id, id), by_id);
    GArray *line = g_array_new(FALSE, FALSE, sizeof(Link));
    for (guint i = backwards->len; i-- > 0;)
        g_array_append_val(line, g_array_index(backwards, Link, i));
    return line;
}

guint lineage_next(const GArray *line, guint low, guint high)
{
    guint best = 0;
    guint longest = 0;
    for (guint at = low + 1, length = 0; at < high; at++) {
        length = g_array_index(line, Link, at).mark == MARK_SKIPPED ? 0 : length + 1;
        if (length > longest) {
            longest = length;
            best = at - length / 2;
        }
    }
    return best;
}
