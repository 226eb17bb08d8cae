#include "present/why_words.h"

#include "base/each.h"
#include "base/text.h"
#include "plan/method.h"
#include "present/wording.h"

static const double LEAST_SHOWN_SHARE = 0.025;

const char *const source_names[] = {"waiting",   "steal",     "throttling", "sleeping", "page-faults",
                                    "processes", "frequency", "drift",      "cpu",      NULL};

static char *what_resolves(const Why *why)
{
    double paired = pair_noise_resolves(why->pairs, why->seconds);
    if (isnan(why->floor))
        return g_strdup_printf("%s has %s, too few to tell what can be resolved.", why->workload,
                               format_counted(why->runs, "run").s);
    if (isnan(paired))
        return g_strdup_printf("For %s, two separate runs resolve %s. `noisefloor why COMMAND` measures what pairs do.",
                               why->workload, format_share(why->floor).s);
    double duet = pair_noise_resolves(why->duet, why->seconds);
    if (!isnan(duet))
        return g_strdup_printf(
            "For %s, compare resolves %s here in %s, or %s with --duet. Two separate runs resolve %s.", why->workload,
            format_share(paired).s, format_seconds(why->seconds).s, format_share(duet).s, format_share(why->floor).s);
    return g_strdup_printf("For %s, compare resolves %s here in %s. Two separate runs resolve %s.", why->workload,
                           format_share(paired).s, format_seconds(why->seconds).s, format_share(why->floor).s);
}

char *why_answer(const Why *why, double difference)
{
    if (isnan(difference) || isnan(why->floor))
        return what_resolves(why);
    ShortText wanted = format_percent(difference);
    if (why->floor <= difference)
        return g_strdup_printf("For %s, two separate runs are enough to resolve %s: they resolve %s.", why->workload,
                               wanted.s, format_share(why->floor).s);
    double in_pairs = why_seconds_to_resolve(why->pairs, difference);
    double in_duet = why_seconds_to_resolve(why->duet, difference);
    gboolean by_duet = !isnan(in_duet) && !(in_pairs < MAX(2 * in_duet, why->seconds / 2));
    double seconds = by_duet ? in_duet : in_pairs;
    if (isnan(why->pairs.seconds))
        return what_resolves(why);
    if (isnan(seconds))
        return g_strdup_printf("For %s, %s is out of reach here: a day of pairs resolves %s.", why->workload, wanted.s,
                               format_share(pair_noise_resolves(why->pairs, 86400)).s);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "For %s, resolving %s takes %s, and about %s; separate runs resolve only %s.\n",
                    why->workload, wanted.s, by_duet ? "a duet" : "pairs", format_seconds(MAX(seconds, 1)).s,
                    format_share(why->floor).s);
    g_autofree char *command = wording_comparison(why->variant, why->rival, difference);
    g_string_append_printf(text, "%s%s", command, by_duet ? " --duet" : "");
    if (2 * seconds > why->seconds)
        g_string_append_printf(text, " --max-time %.0fs", ceil(2 * seconds));
    return g_string_free(text, FALSE);
}

char *why_earlier(const Why *why)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < why->earlier->len; i++) {
        const EarlierFloor *earlier = &g_array_index(why->earlier, EarlierFloor, i);
        text_list_add(text, ", ", "%s%s (%s)", i ? "" : "Separate runs earlier: ", format_share(earlier->floor).s,
                      earlier->when.s);
    }
    return g_string_free(text->len ? g_string_append_c(text, '.') : text, FALSE);
}

char *why_source_phrase(const Why *why, Source source)
{
    static const char *const phrases[] = {
        [SOURCE_WAITING] = "waiting for a CPU",
        [SOURCE_STEAL] = "steal: the host ran other guests",
        [SOURCE_THROTTLING] = "throttling by a CPU quota",
        [SOURCE_SLEEPING] = "sleeping, and I/O",
        [SOURCE_FAULTS] = "page faults",
        [SOURCE_PROCESSES] = "differences between processes",
        [SOURCE_FREQUENCY] = "frequency and heat",
        [SOURCE_DRIFT] = "drift over the run",
        [SOURCE_CPU] = "the CPU itself: caches, other guests",
    };
    if (source == SOURCE_WAITING && *why->programs)
        return g_strdup_printf("%s: %s", phrases[source], why->programs);
    if (source == SOURCE_CPU && (why->sources.unseen & 1U << SOURCE_SLEEPING))
        return g_strdup("the rest, which this input cannot split");
    return g_strdup(phrases[source]);
}

guint why_rank_sources(const Why *why, Source order[SOURCE_COUNT])
{
    const double *shares = why->sources.shares;
    guint shown = 0;
    for (Source source = 0; source < SOURCE_COUNT; source++) {
        guint place = source;
        for (; place > 0 && shares[order[place - 1]] < shares[source]; place--)
            order[place] = order[place - 1];
        order[place] = source;
        shown += shares[source] >= LEAST_SHOWN_SHARE;
    }
    return shown;
}

char *why_unseen(const Why *why)
{
    static const char *const readings[SOURCE_COUNT] = {[SOURCE_WAITING] = "waiting for a CPU",
                                                       [SOURCE_STEAL] = "steal",
                                                       [SOURCE_SLEEPING] = "CPU time",
                                                       [SOURCE_FAULTS] = "page faults",
                                                       [SOURCE_FREQUENCY] = "frequency and heat"};
    static const double MUCH = 0.2;
    const Sources *sources = &why->sources;
    GString *text = g_string_new(NULL);
    for (Source source = 0; source < SOURCE_COUNT; source++)
        if (sources->unseen & 1U << source)
            text_list_add(text, "; ", "%s", readings[source]);
    if (sources->shares[SOURCE_WAITING] > MUCH && !*why->programs)
        text_list_add(text, "; ", "which programs took the CPU");
    if (sources->shares[SOURCE_PROCESSES] > MUCH && (why->is_command || !why->is_survey))
        text_list_add(text, "; ", "whether the program or the CPU varies between runs");
    if (text->len)
        g_string_append_c(g_string_prepend(text, "Not measured here: "), '.');
    return g_string_free(text, FALSE);
}

/* The commands are ours: nothing that a record holds is ever offered to a shell. */
char *why_settings(const Why *why)
{
    static const struct {
        const char *name, *quiet_value, *state, *command;
    } settings[] = {
        {"governor", "performance", "The governor varies the frequency", "sudo cpupower frequency-set -g performance"},
        {"no_turbo", "1", "Turbo is on", "echo 1 | sudo tee /sys/devices/system/cpu/intel_pstate/no_turbo"},
        {"boost", "0", "Turbo is on", "echo 0 | sudo tee /sys/devices/system/cpu/cpufreq/boost"},
        {"smt", "0", "SMT is on", "echo off | sudo tee /sys/devices/system/cpu/smt/control"},
    };
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        FOR_EACH (Note, note, why->settings) {
            if (g_str_equal(note->subject, settings[i].name) && !g_str_equal(note->value, settings[i].quiet_value)) {
                text_list_add(text, "\n", "%s: %s", settings[i].state, settings[i].command);
                break;
            }
        }
    }
    return g_string_free(text, FALSE);
}

static char *slow_cpus(const Why *why)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < why->remedies->len; i++) {
        const Tried *tried = &g_array_index(why->remedies, Tried, i);
        if (tried->placement.kind == REMEDY_PIN && tried->slows)
            text_list_add(text, "\n", "Keep off CPU %d: runs that were pinned there took %s longer.",
                          tried->placement.cpu, format_value(UNIT_WHOLE_SHARE, tried->slowdown).s);
    }
    return g_string_free(text, FALSE);
}

static char *helpful_options(const Why *why)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < why->remedies->len; i++) {
        const Tried *tried = &g_array_index(why->remedies, Tried, i);
        if (tried->helps && tried->chosen && *tried->option.s)
            text_list_add(text, " ", "%s", tried->option.s);
    }
    return g_string_free(text, FALSE);
}

char *why_advice(const Why *why, const char *input, const char *how_to_keep, const char *how_to_try)
{
    g_autofree char *options = helpful_options(why);
    g_autofree char *slow = slow_cpus(why);
    g_autofree char *settings = why_settings(why);
    g_autofree char *unseen = why_unseen(why);
    GString *text = g_string_new(remedies_can_be_saved(why->remedies) ? how_to_keep : NULL);
    if (why->remedies->len && !g_array_index(why->remedies, Tried, 0).helps)
        text_list_add(text, "\n", "No remedy was shown to help.");
    if (*options)
        text_list_add(text, "\n", "Read it that way: noisefloor audit %s %s", input, options);
    const char *const lines[] = {slow, why->is_survey ? "" : how_to_try, settings, unseen};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        if (*lines[i])
            text_list_add(text, "\n", "%s", lines[i]);
    return g_string_free(text, FALSE);
}

ShortText why_remedy_interval(const Tried *tried)
{
    if (tried->gain.low < -9.99)
        return (ShortText){"very wide"};
    return format_short("%s to %s", format_value(UNIT_WHOLE_SHARE, tried->gain.low).s,
                        format_value(UNIT_WHOLE_SHARE, tried->gain.high).s);
}

ShortText why_remedy_verdict(const Tried *tried)
{
    if (tried->helps)
        return (ShortText){"helps"};
    if (tried->slows)
        return format_short("%s slower", format_percent(round(tried->slowdown * 100) / 100).s);
    return tried->gain.high < 0 ? (ShortText){"noisier"} : (ShortText){"unproved"};
}

char *why_good_news(double difference, double seconds)
{
    if (isnan(difference))
        return g_strdup("Runs in pairs usually resolve smaller differences.");
    return g_strdup_printf("In pairs, about %s can be resolved here in %s.", format_share(difference).s,
                           format_seconds(seconds).s);
}
