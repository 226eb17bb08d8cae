#include "present/bisection_report.h"

#include <string.h>

#include "base/text.h"

/* A cell that stands for several commits shows the one that matters most. */
static const char *glyph_of(const char *marks, size_t count)
{
    static const struct {
        Mark mark;
        const char *glyph;
    } glyphs[] = {{MARK_TRYING, "▼"}, {MARK_SKIPPED, "×"}, {MARK_UNKNOWN, "·"}, {MARK_BAD, "█"}};
    for (size_t i = 0; i < G_N_ELEMENTS(glyphs); i++)
        if (memchr(marks, *mark_names[glyphs[i].mark], count))
            return glyphs[i].glyph;
    return "▁";
}

char *bisection_picture(const Bisection *bisection, int width)
{
    size_t count = strlen(text_or(bisection->range, ""));
    size_t cells = MIN(count, (size_t)MAX(width, 0));
    GString *picture = g_string_new(NULL);
    for (size_t cell = 0; cell < cells; cell++) {
        size_t start = cell * count / cells;
        g_string_append(picture, glyph_of(bisection->range + start, (cell + 1) * count / cells - start));
    }
    return g_string_free(picture, FALSE);
}

static ShortText short_id(Commit commit)
{
    return format_short("%.10s", commit.id);
}

ShortText bisection_activity(const Bisection *bisection)
{
    if (!bisection->range)
        return (ShortText){"starting"};
    if (bisection->against.id)
        return format_short("%s against %s", short_id(bisection->trying).s, short_id(bisection->against).s);
    guint left = 1;
    for (const char *mark = bisection->range; *mark; mark++)
        left += *mark != *mark_names[MARK_GOOD] && *mark != *mark_names[MARK_BAD];
    return format_short("%u left, trying %s", left, short_id(bisection->trying).s);
}

static const Change *change_at(const Bisection *bisection, guint index)
{
    return &g_array_index(bisection->changes, Change, index);
}

static double share_of(const Bisection *bisection, const Change *change)
{
    return log1p(change->size.change) / log1p(bisection->whole.change);
}

static char *size_words(const Bisection *bisection, TotalChange size)
{
    const MetricInfo *metric = &metric_table[bisection->metric];
    double ends[] = {size.change < 0 ? -size.high : size.low, size.change < 0 ? -size.low : size.high};
    return g_strdup_printf("%s %s (interval %s to %s)", format_share(fabs(size.change)).s,
                           size.change < 0 ? metric->less : metric->more, format_share(ends[0]).s,
                           format_share(ends[1]).s);
}

static ShortText interval_of(TotalChange size)
{
    if (isnan(size.low))
        return (ShortText){"too few rounds"};
    return format_short("%s to %s", format_value(UNIT_CHANGE, size.low).s, format_value(UNIT_CHANGE, size.high).s);
}

static char *without_search(const Bisection *bisection)
{
    if (bisection->call == CALL_EQUIVALENT)
        return g_strdup_printf("%s and %s are equivalent within %s, so there is nothing to find.",
                               short_id(bisection->good).s, short_id(bisection->bad).s,
                               format_percent(bisection->margin).s);
    if (bisection->only_in_total)
        return g_strdup_printf(
            "%s differs from %s only by rare slow runs, which a step would miss. Make each run repeat its work.",
            short_id(bisection->bad).s, short_id(bisection->good).s);
    return g_strdup_printf("%s is not shown to differ from %s (%s), so nothing was searched. More time may "
                           "settle it: try a --max-time for each step.",
                           short_id(bisection->bad).s, short_id(bisection->good).s, interval_of(bisection->whole).s);
}

char *bisection_answer(const Bisection *bisection)
{
    const char *subject = text_or(bisection->benchmark, "it");
    if (bisection->failure)
        return g_strdup_printf("It failed: %s.", bisection->failure);
    if (!bisection->is_over)
        return g_strdup_printf("Which commit from %s to %s changed %s?", text_or(short_id(bisection->good).s, "GOOD"),
                               text_or(short_id(bisection->bad).s, "BAD"), subject);
    if (bisection->changes->len == 0)
        return without_search(bisection);
    const Change *change = change_at(bisection, 0);
    g_autofree char *size = size_words(bisection, bisection->changes->len > 1 ? bisection->whole : change->size);
    if (bisection->changes->len > 1)
        return g_strdup_printf("No single commit made %s %s: that came in %u parts.", subject, size,
                               bisection->changes->len);
    if (change->kind == CHANGE_UNCONFIRMED)
        return g_strdup_printf("The search led to %s, but it is not shown to differ from what came before it (%s). "
                               "More time may settle it: try a --max-time for each step.",
                               short_id(change->last).s, interval_of(change->size).s);
    if (change->kind == CHANGE_GRADUAL)
        return g_strdup_printf("No single commit made %s %s: that came little by little, over %s.", subject, size,
                               format_counted(change->commits, "commit").s);
    if (change->kind == CHANGE_AMONG_SKIPPED)
        return g_strdup_printf(
            "One of the %u commits from %s to %s made %s %s. All but the last were skipped, so which cannot be told.",
            change->commits, short_id(change->first).s, short_id(change->last).s, subject, size);
    return g_strdup_printf("%s made %s %s: %s", short_id(change->last).s, subject, size, change->last.subject);
}

Table *bisection_changes(const Bisection *bisection)
{
    Table *table = table_with(NULL, (const TableColumn[]){{"commit", .traits = TRAIT_KEY | TRAIT_TEXT},
                                                          {"change", UNIT_CHANGE, 0},
                                                          {"interval", .traits = TRAIT_TEXT},
                                                          {"share", UNIT_WHOLE_SHARE, 0},
                                                          {"subject", .traits = TRAIT_TEXT},
                                                          {0}});
    for (guint i = 0; i < bisection->changes->len; i++) {
        const Change *change = change_at(bisection, i);
        ShortText range = format_short("%s to %s", short_id(change->first).s, short_id(change->last).s);
        ShortText unnamed = format_short("one of %u, which were skipped", change->commits);
        if (change->kind == CHANGE_GRADUAL)
            unnamed = format_short("little by little, over %u commits", change->commits);
        else if (change->kind == CHANGE_UNCONFIRMED)
            unnamed = (ShortText){"not confirmed"};
        table_text(table, change->kind == CHANGE_AT_COMMIT ? short_id(change->last).s : range.s);
        table_number(table, change->size.change);
        table_text(table, interval_of(change->size).s);
        table_number(table, share_of(bisection, change));
        table_text(table, change->kind == CHANGE_AT_COMMIT ? change->last.subject : unnamed.s);
    }
    return table;
}

Table *bisection_steps(const Bisection *bisection, gboolean for_people)
{
    Table *table = table_with(NULL, (const TableColumn[]){{"commit", .traits = TRAIT_KEY | TRAIT_TEXT},
                                                          {"verdict", .traits = TRAIT_TEXT},
                                                          {"rounds", UNIT_COUNT, 0},
                                                          {"subject", .traits = TRAIT_TEXT},
                                                          {"reason", .traits = TRAIT_TEXT},
                                                          {0}});
    for (guint i = 0; i < bisection->probes->len; i++) {
        const Probe *probe = &g_array_index(bisection->probes, Probe, i);
        table_text(table, for_people ? short_id(probe->commit).s : probe->commit.id);
        table_text(table, mark_names[probe->mark]);
        table_number(table, probe->rounds);
        table_text(table, probe->commit.subject);
        table_text(table, probe->reason);
    }
    return table;
}

char *bisection_remarks(const Bisection *bisection)
{
    GString *text = g_string_new(NULL);
    const Change *only = bisection->changes->len == 1 ? change_at(bisection, 0) : NULL;
    if (only && (only->kind == CHANGE_AT_COMMIT || only->kind == CHANGE_AMONG_SKIPPED))
        g_string_printf(text, "That is %s of the change of %s, from %s to %s.",
                        share_of(bisection, only) > 0.995 ? "all"
                                                          : format_value(UNIT_WHOLE_SHARE, share_of(bisection, only)).s,
                        format_value(UNIT_CHANGE, bisection->whole.change).s, short_id(bisection->good).s,
                        short_id(bisection->bad).s);
    if (only && only->merge.id)
        text_list_add(text, " ", "It came by the merge %s.", short_id(only->merge).s);
    g_autofree char *also = bisection->also ? text_shell_word(bisection->also) : NULL;
    if (also)
        text_list_add(text, "\n", "%s has changed too, perhaps at another commit; to follow it, add --filter %s",
                      bisection->also, also);
    guint skipped = 0;
    const Probe *first = NULL;
    for (guint i = bisection->probes->len; i-- > 0;) {
        if (g_array_index(bisection->probes, Probe, i).mark != MARK_SKIPPED)
            continue;
        first = &g_array_index(bisection->probes, Probe, i);
        skipped++;
    }
    if (first)
        text_list_add(text, "\n", "%s %s skipped; the first, as %s.", format_counted(skipped, "commit").s,
                      skipped == 1 ? "was" : "were", first->reason);
    return g_string_free(text, FALSE);
}

Tone bisection_tone(const Bisection *bisection)
{
    if (bisection->failure)
        return TONE_BAD;
    if (!bisection->is_over || bisection->changes->len == 0)
        return TONE_PLAIN;
    return bisection->call == CALL_SLOWER ? TONE_BAD : TONE_GOOD;
}

Document *bisection_report(const Bisection *bisection, gboolean full)
{
    Document *report = document_new("noisefloor bisect");
    g_autofree char *answer = bisection_answer(bisection);
    g_autofree char *remarks = bisection_remarks(bisection);
    document_add_answer(report, bisection_tone(bisection), answer);
    if (bisection->changes->len > 1)
        document_add_table(report, bisection_changes(bisection));
    if (*remarks)
        document_add(report, PART_PARAGRAPH, "%s", remarks);
    if (full && bisection->probes->len > 0)
        document_add_table(report, bisection_steps(bisection, TRUE));
    return report;
}

Table *bisection_table(const Bisection *bisection)
{
    Table *table = table_with(NULL, (const TableColumn[]){{"kind", .traits = TRAIT_TEXT},
                                                          {"first", .traits = TRAIT_TEXT},
                                                          {"last", .traits = TRAIT_TEXT},
                                                          {.name = "commits"},
                                                          {.name = "estimate"},
                                                          {.name = "low"},
                                                          {.name = "high"},
                                                          {.name = "share"},
                                                          {"subject", .traits = TRAIT_TEXT},
                                                          {"merge", .traits = TRAIT_TEXT},
                                                          {0}});
    for (guint i = 0; i < bisection->changes->len; i++) {
        const Change *change = change_at(bisection, i);
        table_text(table, change_kind_names[change->kind]);
        table_text(table, change->first.id);
        table_text(table, change->last.id);
        TABLE_NUMBERS(table, change->commits, 1 + change->size.change, 1 + change->size.low, 1 + change->size.high,
                      share_of(bisection, change));
        table_text(table, change->kind == CHANGE_AT_COMMIT ? change->last.subject : NULL);
        table_text(table, change->merge.id);
    }
    return table;
}

void bisection_write_json(GString *out, const Bisection *bisection)
{
    g_autoptr(Table) head = table_with(NULL, (const TableColumn[]){{"answer", .traits = TRAIT_TEXT},
                                                                   {"remarks", .traits = TRAIT_TEXT},
                                                                   {"commit", .traits = TRAIT_TEXT},
                                                                   {"subject", .traits = TRAIT_TEXT},
                                                                   {"benchmark", .traits = TRAIT_TEXT},
                                                                   {"verdict", .traits = TRAIT_TEXT},
                                                                   {.name = "estimate"},
                                                                   {.name = "low"},
                                                                   {.name = "high"},
                                                                   {.name = "whole"},
                                                                   {0}});
    const Change *only = bisection->changes->len == 1 ? change_at(bisection, 0) : NULL;
    gboolean is_named = only && only->kind == CHANGE_AT_COMMIT;
    TotalChange size = only ? only->size : bisection->whole;
    g_autofree char *answer = bisection_answer(bisection);
    g_autofree char *remarks = bisection_remarks(bisection);
    table_text(head, answer);
    table_text(head, remarks);
    table_text(head, is_named ? only->last.id : NULL);
    table_text(head, is_named ? only->last.subject : NULL);
    table_text(head, bisection->benchmark);
    table_text(head, call_names[bisection->call]);
    TABLE_NUMBERS(head, 1 + size.change, 1 + size.low, 1 + size.high, 1 + bisection->whole.change);
    g_autoptr(Table) changes = bisection_table(bisection);
    g_autoptr(Table) steps = bisection_steps(bisection, FALSE);
    write_json_object(out, head, NAMES("changes", "steps"), (Table *[]){changes, steps}, 2);
}
