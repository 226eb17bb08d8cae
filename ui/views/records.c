#include "app.h"
#include "base/each.h"
#include "base/paths.h"
#include "base/text.h"
#include "compare/labels.h"
#include "conduct/findings.h"
#include "follow.h"
#include "model/schedule.h"
#include "present/bisection_report.h"
#include "present/risks.h"
#include "record/bisection_file.h"
#include "record/store.h"
#include "widgets/dialog.h"
#include "widgets/draw.h"
#include "widgets/zones.h"

typedef struct {
    char *folder, *when, *what, *about, *risks;
    const char *state;
    Style style;
    gboolean running, readable, marked;
} Entry;

static void entry_free(Entry *entry)
{
    g_free(entry->folder);
    g_free(entry->when);
    g_free(entry->what);
    g_free(entry->about);
    g_free(entry->risks);
    g_free(entry);
}

static char *names_of(const GPtrArray *items, const char *separator, int widest)
{
    GString *names = g_string_new(NULL);
    FOR_EACH (Item, item, items) {
        g_autofree char *name = text_fit(item->name, widest);
        text_list_add(names, separator, "%s", name);
    }
    return g_string_free(names, FALSE);
}

static char *first_and_count(const char *first, guint count)
{
    return count > 1 ? g_strdup_printf("%s, and %u more", first, count - 1) : g_strdup(first);
}

/* "gzip | xz", "./bench: main | here", or "parse, and 9 more: main | here". */
static char *title_of_comparison(const Plan *plan)
{
    const Group *group = plan->groups->pdata[0];
    const char *typed = scenario_typed(group->variants->pdata[0]);
    g_auto(GStrv) labels = labels_of(group);
    g_autofree char *sides =
        group->variants->len > 3 ? first_and_count(*labels, group->variants->len) : g_strjoinv(" | ", labels);
    if (!group->name && !g_str_equal(typed, scenario_typed(group->variants->pdata[1])))
        return g_steal_pointer(&sides);
    g_autofree char *subject = first_and_count(text_or(group->name, typed), plan->groups->len);
    return g_strdup_printf("%s: %s", subject, sides);
}

static char *title_of(const Plan *plan)
{
    guint count = plan->scenarios->len;
    if (plan->name && plan->shrink)
        return g_strdup(plan->name);
    if (plan_compares(plan))
        return title_of_comparison(plan);
    if (plan_surveys(plan))
        return g_strconcat("why ", ((const Item *)plan->scenarios->pdata[0])->name, NULL);
    if (count > 2)
        return first_and_count(((const Item *)plan->scenarios->pdata[0])->name, count);
    return names_of(plan->scenarios, " | ", count > 1 ? 20 : G_MAXINT);
}

static char *moment_of(const char *created)
{
    return g_strdelimit(g_strdup_printf("%.16s", created), "T", ' ');
}

static gboolean describe_bisection(Entry *entry, GError **error)
{
    g_auto(BisectionFile) file = {0};
    g_autoptr(Bisection) bisection =
        bisection_file_read(entry->folder, &file, error) ? findings_load(entry->folder, error) : NULL;
    if (!bisection)
        return FALSE;
    g_autofree char *line = text_shell_words(file.words);
    g_autofree char *answer = bisection_answer(bisection);
    entry->when = moment_of(text_or(file.created, ""));
    entry->what = text_clean(line);
    entry->risks = g_strdup_printf("noisefloor %s\nin %s", entry->what, text_intern(file.folder));
    entry->about = g_strdup_printf("%s\n%s", answer, entry->folder);
    entry->state = event_names[bisection->failure ? EVENT_FAILED : EVENT_FINISHED];
    if (!bisection->is_over)
        entry->state = event_names[EVENT_STOPPED];
    return TRUE;
}

static gboolean describe_record(Entry *entry, GError **error)
{
    g_autoptr(Record) record = record_open(entry->folder, error);
    if (!record || !record_update_events(record, error))
        return FALSE;
    const Plan *plan = record->plan;
    const Progress *progress = record_state(record);
    g_autofree char *contexts = names_of(plan->contexts, ", ", G_MAXINT);
    g_autofree char *conditions = names_of(plan->conditions, ", ", G_MAXINT);
    g_autofree char *scenarios =
        plan_compares(plan) || plan_surveys(plan) ? title_of(plan) : names_of(plan->scenarios, ", ", G_MAXINT);
    entry->when = moment_of(record->created);
    entry->what = title_of(plan);
    entry->risks = plan_risks(plan);
    entry->state = progress->state >= EVENT_FINISHED ? event_names[progress->state] : "interrupted";
    ShortText size = plan_compares(plan) ? format_short("a %s comparison", design_names[plan->compare.design])
                                         : format_short("%s of %d", format_counted(plan_block_count(plan), "block").s,
                                                        plan->observations);
    gboolean explained = progress->state >= EVENT_FINISHED && progress->detail && *progress->detail;
    entry->about = g_strdup_printf("%s\n%s · %s · %s%s%s\n%s", scenarios, contexts, conditions, size.s,
                                   explained ? "\n" : "", explained ? progress->detail : "", entry->folder);
    return TRUE;
}

static void *list_records(const Question *question)
{
    (void)question;
    GPtrArray *entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    g_auto(GStrv) folders = store_list_all();
    for (char **folder = folders; *folder; folder++) {
        Entry *entry = g_new(Entry, 1);
        *entry = (Entry){g_strdup(*folder), .state = "unreadable", .style = STYLE_BAD,
                         .running = store_writer(*folder) != 0};
        g_autoptr(GError) error = NULL;
        entry->readable =
            store_is_bisection(*folder) ? describe_bisection(entry, &error) : describe_record(entry, &error);
        if (entry->readable && entry->running) {
            entry->state = "running";
            entry->style = STYLE_KEY;
        } else if (entry->readable) {
            entry->style = entry->state == event_names[EVENT_FINISHED] ? STYLE_GOOD : STYLE_WARNING;
        } else {
            entry->what = g_path_get_basename(*folder);
            entry->about = g_strdup(error->message);
        }
        g_ptr_array_add(entries, entry);
    }
    return entries;
}

static struct {
    Scroll scroll;
    int page;
    guint visits;
    Memo memo;
    char *to_resume;
} state = {.memo = {list_records, .free = (GDestroyNotify)g_ptr_array_unref}};

static GPtrArray *entries(void)
{
    return memo_get(&state.memo, &(Question){.generation = state.visits, .index = follow_machine_busy()});
}

static Entry *current(void)
{
    const GPtrArray *all = entries();
    return all && all->len ? all->pdata[CLAMP(state.scroll.cursor, 0, (int)all->len - 1)] : NULL;
}

static void draw(Rect area)
{
    const GPtrArray *all = entries();
    const Entry *chosen = current();
    if (!chosen) {
        draw_notice(
            area,
            all ? "There are no records yet.\n\nPress 1 and then Enter to make one, or o to open a file of results."
                : "");
        return;
    }
    Rect about = draw_box(cut_bottom(&area, area.height > 14 ? 7 : 0), STYLE_BOLD, "%s", text_or(chosen->when, ""));
    draw_paragraph(&about, STYLE_PLAIN, chosen->about);
    area = rect_inset(area, 1, 0);
    draw_line(&area, STYLE_FAINT, "    made              state        what");
    state.page = MAX(area.height, 1);
    scroll_fit(&state.scroll, (int)all->len, area.height);
    for (int i = state.scroll.first; i < (int)all->len && area.height > 0; i++) {
        const Entry *entry = all->pdata[i];
        gboolean here = i == state.scroll.cursor;
        Rect line = cut_top(&area, 1);
        zones_add(line, (Command){ACTION_PICK, i, 0});
        draw_cell(&line, 3, here ? STYLE_SELECTED : STYLE_PLAIN, entry->marked ? "[✓]" : "[ ]");
        draw_cell(&line, 17, here ? STYLE_SELECTED : STYLE_PLAIN, text_or(entry->when, ""));
        draw_cell(&line, 12, here ? STYLE_SELECTED : entry->style, entry->state);
        draw_cell(&line, line.width, here ? STYLE_SELECTED : STYLE_PLAIN, entry->what);
    }
}

/* Oldest first. */
static GPtrArray *marked_folders(void)
{
    GPtrArray *folders = g_ptr_array_new_null_terminated(2, NULL, TRUE);
    FOR_EACH (Entry, entry, entries())
        if (entry->marked)
            g_ptr_array_insert(folders, 0, entry->folder);
    return folders;
}

static void open_chosen(const Entry *chosen)
{
    g_autoptr(GPtrArray) folders = marked_folders();
    if (folders->len == 0)
        g_ptr_array_add(folders, chosen->folder);
    app_load((const char *const *)folders->pdata);
}

static void show_changes(void)
{
    g_autoptr(GPtrArray) folders = marked_folders();
    if (folders->len < 2)
        app_say("Mark two records with Space for their diff, or more for their history.");
    else
        app_load_changes((const char *const *)folders->pdata);
}

/* Several paths are typed as for a shell. */
static void open_typed(const char *text)
{
    g_autofree char *whole = path_resolve(text, NULL);
    g_auto(GStrv) paths = NULL;
    if (g_file_test(whole, G_FILE_TEST_EXISTS) || !g_shell_parse_argv(text, NULL, &paths, NULL))
        paths = g_strdupv((char *[]){whole, NULL});
    for (char **path = paths; *path; path++)
        text_take(path, path_resolve(*path, NULL));
    if (*text)
        (paths[1] ? app_load_changes : app_load)((const char *const *)paths);
}

static void answer_resume(const char *answer)
{
    if (*answer == 'y' && !follow_machine_busy())
        follow_resume(state.to_resume);
}

static void resume(const Entry *entry)
{
    text_take(&state.to_resume, g_strdup(entry->folder));
    if (!entry->readable)
        app_complain("%s", entry->about);
    else if (entry->running || follow_machine_busy())
        app_complain("A run is already going.");
    else if (*entry->risks)
        dialog_ask("Resuming will run", entry->risks, "y resume   n no", "yn", answer_resume);
    else
        answer_resume("y");
}

static void act(Command command)
{
    Entry *entry = current();
    if (command.action == ACTION_TYPE)
        dialog_prompt("Open",
                      "The path of a record, a file of results, or a folder of them. For a diff, type two: OLD NEW",
                      NULL, open_typed);
    if (!entry)
        return;
    switch (command.action) {
    case ACTION_VERTICAL: state.scroll.cursor += command.value; break;
    case ACTION_PAGE: state.scroll.cursor += command.value * state.page; break;
    case ACTION_PICK: state.scroll.cursor = command.value; break;
    case ACTION_ENTER: open_chosen(entry); break;
    case ACTION_COMPARE: show_changes(); break;
    case ACTION_RESUME: resume(entry); break;
    case ACTION_TOGGLE:
        entry->marked = !entry->marked;
        state.scroll.cursor++;
        break;
    default: break;
    }
    scroll_fit(&state.scroll, (int)entries()->len, state.page);
}

static void show(void)
{
    state.visits++;
}

static void close_view(void)
{
    memo_clear(&state.memo);
    g_clear_pointer(&state.to_resume, g_free);
}

const View records_view = {
    "Records",
    draw,
    act,
    NULL,
    close_view,
    show,
    .glossary = "record\tA folder with a run's plan and every attempt that it made. Opening one runs nothing.\n"
                "stopped\tIt was stopped, or the machine was never quiet. r measures what it lacks.\n"
                "interrupted\tIts process was killed. Every finished block is kept, and r completes it.\n"
                "marked\tRecords that are opened together add their blocks to the same rows, if the machine and "
                "settings were the "
                "same.",
};
