#include "present/why_report.h"

#include "base/text.h"
#include "present/why_words.h"

enum { MOST_SOURCES_SHOWN = 5 };

Table *why_sources_table(const Why *why)
{
    Table *table = table_with(NULL, (const TableColumn[]){{"the noise comes from", .traits = TRAIT_KEY | TRAIT_TEXT},
                                                          {"share", UNIT_WHOLE_SHARE, 0},
                                                          {0}});
    Source order[SOURCE_COUNT];
    guint shown = MIN(why_rank_sources(why, order), MOST_SOURCES_SHOWN);
    double rest = 1;
    for (guint i = 0; i < shown; i++) {
        g_autofree char *phrase = why_source_phrase(why, order[i]);
        table_text(table, phrase);
        table_number(table, why->sources.shares[order[i]]);
        rest -= round(why->sources.shares[order[i]] * 100) / 100;
    }
    if (shown > 0 && rest > 0.005) {
        table_text(table, "all else");
        table_number(table, rest);
    }
    return table;
}

static Table *remedies_for_people(const Why *why)
{
    Table *table = table_with(NULL, (const TableColumn[]){{"remedy", .traits = TRAIT_KEY | TRAIT_TEXT},
                                                          {"less noise", UNIT_WHOLE_SHARE, 0},
                                                          {"interval", .traits = TRAIT_TEXT},
                                                          {"verdict", .traits = TRAIT_TEXT},
                                                          {0}});
    for (guint i = 0; i < why->remedies->len; i++) {
        const Tried *tried = &g_array_index(why->remedies, Tried, i);
        if (!tried->chosen)
            continue;
        table_text(table, tried->phrase.s);
        table_number(table, tried->gain.gain);
        table_text(table, why_remedy_interval(tried).s);
        table_text(table, why_remedy_verdict(tried).s);
    }
    return table;
}

static Figure *sources_figure(const Why *why)
{
    Figure *figure = figure_new(FIGURE_BARS, "Where the noise comes from");
    figure->y_unit = UNIT_SHARE;
    Source order[SOURCE_COUNT];
    for (guint i = 0, shown = why_rank_sources(why, order); i < shown; i++) {
        g_autofree char *phrase = why_source_phrase(why, order[i]);
        figure_bar(figure, phrase, "", why->sources.shares[order[i]]);
    }
    return figure;
}

Document *why_report(const Why *why, double difference, const char *input)
{
    Document *report = document_new("noisefloor why");
    g_autofree char *answer = why_answer(why, difference);
    g_autofree char *earlier = why_earlier(why);
    document_add(report, PART_LEAD, "%s%s%s", answer, *earlier ? "\n" : "", earlier);
    if (!isnan(why->sources.shares[SOURCE_CPU]))
        document_add_table(report, why_sources_table(why));
    document_add_figure(report, sources_figure(why));
    if (why->remedies->len)
        document_add_table(report, remedies_for_people(why));
    g_autofree char *keep = g_strdup_printf("Keep what helps: noisefloor why %s --save-context quiet", input);
    g_autofree char *advice =
        why_advice(why, input, keep, "`noisefloor why COMMAND` also tries pinning, priority and fixed addresses.");
    document_add(report, PART_PARAGRAPH, "%s", advice);
    return report;
}

Table *why_causes_table(const Why *why)
{
    Table *table = table_with(NULL, (const TableColumn[]){{"cause", .traits = TRAIT_TEXT},
                                                          {.name = "share"},
                                                          {"programs", .traits = TRAIT_TEXT | TRAIT_LIST},
                                                          {"description", .traits = TRAIT_TEXT},
                                                          {"visible", .traits = TRAIT_FLAG},
                                                          {0}});
    Source order[SOURCE_COUNT];
    why_rank_sources(why, order);
    for (guint i = 0; i < SOURCE_COUNT && !isnan(why->sources.shares[SOURCE_CPU]); i++) {
        g_autofree char *phrase = why_source_phrase(why, order[i]);
        table_text(table, source_names[order[i]]);
        table_number(table, why->sources.shares[order[i]]);
        table_text(table, order[i] == SOURCE_WAITING ? why->programs : NULL);
        table_text(table, phrase);
        table_number(table, !(why->sources.unseen & 1U << order[i]));
    }
    return table;
}

static Table *resolves_table(const Why *why, double difference)
{
    Table *table = table_with(
        NULL,
        (const TableColumn[]){{"method", .traits = TRAIT_TEXT}, {.name = "difference"}, {.name = "seconds"}, {0}});
    table_text(table, "separate");
    TABLE_NUMBERS(table, why->floor, why->floor_seconds);
    const PairNoise noises[] = {why->pairs, why->duet};
    for (int i = 0; i < (isnan(why->duet.seconds) ? 1 : 2); i++) {
        table_text(table, i ? "duet" : "paired");
        if (isnan(difference))
            TABLE_NUMBERS(table, pair_noise_resolves(noises[i], why->seconds), why->seconds);
        else
            TABLE_NUMBERS(table, difference, why_seconds_to_resolve(noises[i], difference));
    }
    return table;
}

static Table *remedies_table(const Why *why)
{
    Table *table = table_with(NULL, (const TableColumn[]){{"remedy", .traits = TRAIT_TEXT},
                                                          {.name = "gain"},
                                                          {.name = "low"},
                                                          {.name = "high"},
                                                          {"helps", .traits = TRAIT_FLAG},
                                                          {.name = "slowdown"},
                                                          {"slows", .traits = TRAIT_FLAG},
                                                          {"option", .traits = TRAIT_TEXT},
                                                          {0}});
    for (guint i = 0; i < why->remedies->len; i++) {
        const Tried *tried = &g_array_index(why->remedies, Tried, i);
        table_text(table, tried->phrase.s);
        TABLE_NUMBERS(table, tried->gain.gain, tried->gain.low, tried->gain.high, tried->helps, tried->slowdown,
                      tried->slows);
        table_text(table, tried->option.s);
    }
    return table;
}

static Table *earlier_table(const Why *why)
{
    Table *table = table_with(NULL, (const TableColumn[]){{"when", .traits = TRAIT_TEXT}, {.name = "floor"}, {0}});
    for (guint i = 0; i < why->earlier->len; i++) {
        table_text(table, g_array_index(why->earlier, EarlierFloor, i).when.s);
        table_number(table, g_array_index(why->earlier, EarlierFloor, i).floor);
    }
    return table;
}

void why_write_json(GString *out, const Why *why, double difference)
{
    g_autoptr(Table) head = table_with(NULL, (const TableColumn[]){{"answer", .traits = TRAIT_TEXT},
                                                                   {"scenario", .traits = TRAIT_TEXT},
                                                                   {"unseen", .traits = TRAIT_TEXT},
                                                                   {"settings", .traits = TRAIT_TEXT},
                                                                   {0}});
    g_autofree char *answer = why_answer(why, difference);
    g_autofree char *unseen = why_unseen(why);
    g_autofree char *settings = why_settings(why);
    table_text(head, answer);
    table_text(head, why->workload);
    table_text(head, unseen);
    table_text(head, settings);
    Table *tables[] = {resolves_table(why, difference), why_causes_table(why), remedies_table(why), earlier_table(why)};
    write_json_object(out, head, NAMES("resolves", "causes", "remedies", "earlier"), tables, G_N_ELEMENTS(tables));
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        table_free(tables[i]);
}
