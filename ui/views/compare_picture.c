#include "views/compare_picture.h"

#include "app.h"
#include "base/text.h"
#include "present/comparison_figures.h"
#include "present/comparison_report.h"
#include "present/overview.h"
#include "present/remarks.h"
#include "present/verdicts.h"

void picture_free(Picture *picture)
{
    table_free(picture->table);
    figure_free(picture->sweep);
    figure_free(picture->differences);
    figure_free(picture->narrowing);
    g_free(picture->headline);
    g_free(picture->text);
    g_free(picture);
}

static char *running_headline(const Comparison *comparison, const Pair *pair)
{
    if (!comparison->design->open_ended)
        return g_strdup("A fixed design gives its verdict only at the end.");
    const Evidence *evidence = &pair->evidence;
    if (!isfinite(evidence->low))
        return g_strdup("There are too few rounds for an interval yet.");
    return g_strdup_printf("So far: %s against %s is %s (%s to %s), and %s in total.", pair->labels[1], pair->labels[0],
                           format_value(UNIT_CHANGE, evidence->median).s, format_value(UNIT_CHANGE, evidence->low).s,
                           format_value(UNIT_CHANGE, evidence->high).s,
                           format_value(UNIT_CHANGE, evidence->total.change).s);
}

static void show_pair(Picture *picture, const Comparison *comparison, const Pair *pair, gboolean running)
{
    g_autofree char *sentence = running ? running_headline(comparison, pair) : verdict_sentence(comparison, pair);
    picture->headline = g_strconcat(text_or(pair->group, ""), pair->group ? ": " : "",
                                    pair->declared ? "" : "Descriptive only: ", sentence, NULL);
    picture->tone = running ? TONE_PLAIN : verdict_tone(comparison, pair);
    GString *text = g_string_new(NULL);
    for (Side side = SIDE_A; side < SIDE_COUNT; side++)
        text_list_add(text, "   ", "%s%s%s", pair->labels[side], pair->has_verdict ? ": " : "",
                      pair->has_verdict ? format_value(comparison->unit, pair->medians[side]).s : "");
    if (pair->has_verdict) {
        picture->differences = comparison_differences(comparison, pair);
        picture->narrowing = comparison_narrowing(comparison, pair);
    }
    if (pair->has_verdict && !running) {
        char *parts[] = {picture->has_overview ? g_strdup("") : verdict_remarks(comparison),
                         comparison_details(comparison, pair), verdict_scope(comparison)};
        for (size_t i = 0; i < G_N_ELEMENTS(parts); g_free(parts[i++]))
            if (*parts[i])
                text_list_add(text, "\n", "%s", parts[i]);
    }
    picture->text = g_string_free(text, FALSE);
}

static void show_overview(Picture *picture, const Comparison *comparison, gboolean running)
{
    picture->headline = running ? g_strdup("So far:") : verdict_headline(comparison);
    picture->tone = running ? TONE_PLAIN : verdict_headline_tone(comparison);
    picture->text = running ? g_strdup("") : verdict_brief_remarks(comparison);
    picture->table = overview_table(comparison, 0);
    if (picture->table->notes->len)
        text_take(&picture->text,
                  g_strconcat(picture->table->notes->pdata[0], *picture->text ? "\n" : "", picture->text, NULL));
    picture->sweep = overview_sweep(comparison);
}

void *picture_new(const Question *question)
{
    g_autoptr(Comparison) comparison = comparison_of_record(app_record());
    g_autoptr(GPtrArray) pairs = overview_pairs(comparison);
    Picture *picture = g_new0(Picture, 1);
    picture->has_overview = comparison->pairs->len > 1 && comparison_has_verdict(comparison) &&
                            (comparison->places->len > 0 || comparison->rounds->len > 1);
    picture->rows = (int)pairs->len;
    if (picture->has_overview && question->index == PICTURE_OVERVIEW)
        show_overview(picture, comparison, question->draws != 0);
    else
        show_pair(picture, comparison, pairs->pdata[CLAMP(question->index, 0, picture->rows - 1)],
                  question->draws != 0);
    return picture;
}
