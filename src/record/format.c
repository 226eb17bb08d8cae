#include "record/format.h"

#include <math.h>

#include "base/cell.h"
#include "base/clock.h"
#include "base/units.h"

const char *const record_file_names[] = {"attempts.csv", "blocks.csv", "events.csv"};

static const char KEY_HEADER[] = "context,pass,time,condition,scenario,threads,execution,session,block";

BlockReport block_report_blank(Outcome outcome)
{
    return (BlockReport){outcome, NULL, NULL, NULL, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

int format_cell_count(RecordFile file)
{
    static const int counts[] = {ATTEMPT_CELLS, BLOCK_CELLS, EVENT_CELLS};
    return counts[file];
}

GStrv format_column_names(RecordFile file)
{
    g_autofree char *values = g_strjoinv(",", (char **)column_names);
    g_autofree char *header = NULL;
    if (file == FILE_ATTEMPTS)
        header = g_strdup_printf("%s,order,status,%s,output_hash,reason,round,position", KEY_HEADER, values);
    else if (file == FILE_BLOCKS)
        header = g_strdup_printf("%s,outcome,reason,machine,usable_cpus,versions,attempts,effective_threads,"
                                 "clock_step_ns,throttled_s,output_bytes,idle_watts,idle_s,idle_temperature_c,"
                                 "round,position",
                                 KEY_HEADER);
    else
        header = g_strdup("context,pass,time,event,detail,cause,blocks,kind,subject,value");
    return g_strsplit(header, ",", -1);
}

static void add_text(GString *out, const char *text)
{
    g_string_append_c(out, ',');
    if (text)
        cell_append(out, text);
}

static void add_number(GString *out, double number)
{
    g_string_append_c(out, ',');
    g_string_append(out, format_exact(number).s);
}

/* 0 is left empty. */
static void add_count(GString *out, int count)
{
    add_number(out, count ? (double)count : NAN);
}

static void start_row(GString *out, const char *context, int pass, double time)
{
    cell_append(out, context);
    add_number(out, pass);
    add_number(out, round(time * 1e4) / 1e4);
}

static void start_block_row(GString *out, const BlockKey *key, double time)
{
    start_row(out, key->context, key->pass, time);
    add_text(out, key->condition);
    add_text(out, key->scenario);
    add_count(out, key->threads);
    /* The manual promises these two columns for a comparison's rounds and positions too. */
    add_number(out, key->round ? key->round : key->execution);
    add_number(out, key->round ? key->position : key->session);
    add_number(out, key->number);
}

static void end_block_row(GString *out, const BlockKey *key)
{
    add_count(out, key->round);
    add_count(out, key->position);
    g_string_append_c(out, '\n');
}

void format_attempt(GString *out, const BlockKey *key, const Attempt *attempt, const char *hash, const char *reason)
{
    start_block_row(out, key, attempt->time);
    add_number(out, attempt->order);
    add_text(out, status_names[attempt->status]);
    for (int column = 0; column < COLUMN_COUNT; column++)
        add_number(out, attempt->values[column]);
    add_text(out, hash);
    add_text(out, reason);
    end_block_row(out, key);
}

void format_block(GString *out, const BlockKey *key, double time, const BlockReport *report)
{
    start_block_row(out, key, time);
    add_text(out, outcome_names[report->outcome]);
    add_text(out, report->reason);
    add_text(out, report->machine);
    add_number(out, report->usable_cpus);
    add_text(out, report->versions);
    const double numbers[] = {report->attempts,     report->effective_threads, report->clock_step,
                              report->throttled,    report->output_bytes,      report->idle_watts,
                              report->idle_seconds, report->idle_temperature};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        add_number(out, numbers[i]);
    end_block_row(out, key);
}

void format_event(GString *out, const char *context, int pass, const EventReport *report)
{
    const Note *note = report->note;
    g_autofree char *described = note ? note_describe(note) : NULL;
    start_row(out, context, pass, clock_unix());
    add_text(out, event_names[report->event]);
    add_text(out, note ? described : report->detail);
    add_text(out, cause_names[report->cause]);
    add_count(out, report->blocks);
    add_text(out, note ? note_kind_names[note->kind] : NULL);
    add_text(out, note ? note->subject : NULL);
    add_text(out, note ? note->value : NULL);
    g_string_append_c(out, '\n');
}
