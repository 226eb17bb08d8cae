#include "base/each.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/reading.h"
#include "present/diff_report.h"

static gboolean find_sides(const Arguments *arguments, GPtrArray *files[SIDE_COUNT], GError **error)
{
    gboolean is_sided =
        arguments->sides[SIDE_A].value && arguments->sides[SIDE_B].value && arguments->loose_operands == 0;
    gboolean is_plain =
        !arguments->sides[SIDE_A].value && !arguments->sides[SIDE_B].value && arguments->operands->len == SIDE_COUNT;
    if (!is_sided && !is_plain)
        return fail_input(error, "give two files or folders, OLD and NEW; or for several files a side, --baseline "
                                 "OLD... --candidate NEW...");
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        if (is_plain)
            reading_add_files(files[side], arguments->operands->pdata[side]);
        FOR_EACH (char, word, arguments->sides[side].words)
            reading_add_files(files[side], word);
    }
    return TRUE;
}

static gboolean print(const Sink *sink, const Diff *diff, gboolean verbose, GError **error)
{
    if (sink->format == FORMAT_JSON) {
        g_autoptr(GString) json = g_string_new(NULL);
        diff_write_json(json, diff);
        return output_write(sink, json, error);
    }
    g_autoptr(Table) table = sink->format == FORMAT_CSV ? diff_table(diff) : NULL;
    g_autoptr(Document) report = table ? NULL : diff_report(diff, verbose || sink->format == FORMAT_HTML);
    return output_result(sink, report, table, error);
}

int command_diff(const Arguments *arguments, GError **error)
{
    g_autoptr(GPtrArray) old_files = g_ptr_array_new_null_terminated(4, g_free, TRUE);
    g_autoptr(GPtrArray) new_files = g_ptr_array_new_null_terminated(4, g_free, TRUE);
    SavedRule rule;
    if (!reading_saved_rule(arguments, &rule, error) ||
        !find_sides(arguments, (GPtrArray *[]){old_files, new_files}, error))
        return ERROR_INPUT;
    g_autoptr(Inputs) old = reading_open(arguments, (const char *const *)old_files->pdata, error);
    g_autoptr(Inputs) new = old ? reading_open(arguments, (const char *const *)new_files->pdata, error) : NULL;
    g_autoptr(Diff) diff = new ? diff_new(old->study, new->study, rule, error) : NULL;
    if (!diff)
        return ERROR_INPUT;
    FOR_EACH (Sink, sink, arguments->sinks)
        if (!print(sink, diff, arguments->verbose, error))
            return ERROR_RUN;
    if (!rule.required)
        return 0;
    return diff->failed->len > 0 ? ERROR_RUN : proof_status(diff_proof(diff));
}
