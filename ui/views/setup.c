#include "app.h"
#include "base/clock.h"
#include "base/each.h"
#include "base/text.h"
#include "follow.h"
#include "plan/preset.h"
#include "probe/busy.h"
#include "probe/cores.h"
#include "probe/machine.h"
#include "views/choices.h"
#include "widgets/dialog.h"
#include "widgets/draw.h"
#include "widgets/zones.h"

enum { PAGE = 10, NAME_WIDTH = 20, WIDE_LIST = 70, PICKS_A_SECTION = 10000 };

static const char *const section_names[] = {"Preset", "Context", "Condition", "Scenarios", "Threads", "Energy"};

/* The programs that keep a quarter of a CPU busy, over a moment. */
static void *find_busy(const Question *question)
{
    enum { MOMENT_US = 200000 };
    (void)question;
    cpu_set_t cpus = cores_allowed();
    g_autoptr(Busy) busy = busy_new();
    g_array_unref(busy_look(busy, &cpus));
    g_usleep(MOMENT_US);
    g_autoptr(GArray) programs = busy_look(busy, &cpus);
    while (programs->len && g_array_index(programs, BusyProgram, programs->len - 1).seconds < MOMENT_US / 4e6)
        g_array_set_size(programs, programs->len - 1);
    return busy_names(programs);
}

static Memo busy_memo = {find_busy, .free = g_free};

static struct {
    Section section;
    Scroll scrolls[SECTION_COUNT];
    gboolean browsed; /* the cursor was moved onto an offer since the last choice */
    char *machine;
} state;

static gboolean takes_one(Section section)
{
    return section <= SECTION_CONDITION;
}

static const Offer *current_offer(void)
{
    const GPtrArray *offers = choices_offers(state.section);
    Scroll *scroll = &state.scrolls[state.section];
    scroll->cursor = CLAMP(scroll->cursor, 0, MAX((int)offers->len - 1, 0));
    return offers->len ? offers->pdata[scroll->cursor] : NULL;
}

static char *chosen_names(Section section)
{
    GString *names = g_string_new(NULL);
    guint count = 0;
    FOR_EACH (Offer, offer, choices_offers(section)) {
        if (choices_has(section, offer)) {
            text_list_add(names, ", ", "%s", offer->name);
            count++;
        }
    }
    if (section == SECTION_SCENARIO && count > 1)
        g_string_printf(names, "%u chosen", count);
    if (section == SECTION_PRESET && choices_changed())
        g_string_append(names, ", changed");
    if (section == SECTION_ENERGY)
        g_string_assign(names, count ? "on" : "off");
    else if (count == 0)
        g_string_assign(names, section == SECTION_THREADS ? "not set" : "none");
    return g_string_free(names, FALSE);
}

static void draw_offers(Rect area, Section section)
{
    const GPtrArray *offers = choices_offers(section);
    Scroll *scroll = &state.scrolls[section];
    Rect more = cut_bottom(&area, (int)offers->len > area.height && area.height > 1);
    scroll_fit(scroll, (int)offers->len, area.height);
    draw_line(&more, STYLE_FAINT, "      %d more", (int)offers->len - area.height);
    for (int i = scroll->first; i < (int)offers->len && area.height > 0; i++) {
        const Offer *offer = offers->pdata[i];
        gboolean chosen = choices_has(section, offer);
        Style style = offer->trouble ? STYLE_FAINT : STYLE_PLAIN;
        if (section == state.section && i == scroll->cursor)
            style = STYLE_SELECTED;
        Rect row = cut_top(&area, 1);
        zones_add(row, (Command){ACTION_PICK, (int)section * PICKS_A_SECTION + i, 0});
        cut_left(&row, 2);
        draw_cell(&row, 3, style == STYLE_PLAIN && chosen ? STYLE_GOOD : style,
                  takes_one(section) ? (chosen ? "(•)" : "( )") : (chosen ? "[✓]" : "[ ]"));
        draw_cell(&row, row.width > WIDE_LIST ? NAME_WIDTH : row.width - 2, style, offer->name);
        draw_run(&row, STYLE_BAD, "%s", offer->trouble ? "! " : "  ");
        if (row.width > 0)
            draw_cell(&row, row.width, STYLE_FAINT, text_or(offer->description, ""));
    }
}

/* All sections are open where there is room, and otherwise only the current one. */
static void draw_sections(Rect area)
{
    int all = 2 * SECTION_COUNT - 1;
    for (Section section = 0; section < SECTION_COUNT; section++)
        all += (int)choices_offers(section)->len;
    gboolean roomy = all <= area.height;
    for (Section section = 0; section < SECTION_COUNT; section++) {
        gboolean open = roomy || section == state.section;
        g_autofree char *names = chosen_names(section);
        Rect heading = cut_top(&area, 1);
        zones_add(heading, (Command){ACTION_PICK_GROUP, section, 0});
        draw_cell(&heading, 11, section == state.section ? STYLE_KEY : STYLE_BOLD,
                  format_short("%s %s", open ? "▾" : "▸", section_names[section]).s);
        draw_cell(&heading, heading.width, STYLE_ACCENT, names);
        if (open)
            draw_offers(cut_top(&area, MIN((int)choices_offers(section)->len,
                                           area.height - (SECTION_COUNT - 1 - (int)section))),
                        section);
        cut_top(&area, roomy);
    }
}

static const char *machine_text(void)
{
    if (!state.machine) {
        g_autoptr(Node) facts = machine_facts(FALSE);
        g_autofree char *hardware = machine_hardware();
        state.machine = g_strdup_printf("%s\n%s, %s\nhypervisor: %s · governor: %s", hardware,
                                        node_text(facts, "kernel"), node_text(facts, "architecture"),
                                        node_text(facts, "hypervisor"), node_text(facts, "governor"));
    }
    return state.machine;
}

static void draw_about(Rect area)
{
    static const char *const hints[] = {
        "A preset chooses all that follows. Change any of it, and save it with w.",
        "Where to measure. Space chooses one; a adds another, to see them side by side.",
        "How to measure. Space chooses one; a adds another.",
        "What to measure. Space ticks; c takes a command of your own.",
        "Each scenario is measured at each count that is ticked.",
        "Energy becomes a metric like any other.",
    };
    const Offer *offer = current_offer();
    Rect inside = draw_box(area, STYLE_BOLD, "%s", offer ? offer->name : "");
    if (offer && offer->description)
        draw_paragraph(&inside, STYLE_PLAIN, offer->description);
    g_autofree char *trouble = offer && offer->trouble ? g_strconcat("Unavailable: ", offer->trouble, NULL) : NULL;
    cut_top(&inside, inside.height > 4 && offer && offer->description);
    draw_paragraph(&inside, trouble ? STYLE_BAD : STYLE_FAINT, trouble ? trouble : hints[state.section]);
}

/* It looks again when the screen is drawn a few seconds later, but never beside a run. */
static char *busy_warning(void)
{
    enum { FRESH_SECONDS = 3 };
    const char *names = follow_machine_busy()
                            ? NULL
                            : memo_get(&busy_memo, &(Question){.generation = (guint)(clock_now() / FRESH_SECONDS)});
    return names && *names ? g_strdup_printf("This machine is busy with %s, which will add noise.", names)
                           : g_strdup("");
}

static void draw(Rect area)
{
    if (!choices_plan()) {
        draw_notice(area, "The presets cannot be read. Run `noisefloor list` to see why.");
        return;
    }
    draw_sections(draw_box(cut_left(&area, area.width >= 150 ? area.width - 56 : CLAMP(area.width * 2 / 5, 24, 50)),
                           STYLE_BOLD, "Choose"));
    gboolean runnable = FALSE;
    const char *summary = choices_summary(&runnable);
    int text_width = area.width - 4;
    int machine_height = area.height > 16 ? paragraph_height(machine_text(), text_width) + 2 : 0;
    g_autofree char *warning = busy_warning();
    int warning_height = paragraph_height(warning, text_width);
    int plan_height = MAX(paragraph_height(summary, text_width), 3) + warning_height + 3;
    draw_about(cut_top(&area, MIN(area.height - machine_height - plan_height, 10)));
    Rect plan = draw_box(cut_top(&area, plan_height), STYLE_BOLD, "Plan");
    Rect start = cut_bottom(&plan, 1);
    Rect alert = cut_bottom(&plan, warning_height);
    draw_paragraph(&alert, STYLE_WARNING, warning);
    draw_paragraph(&plan, runnable ? STYLE_PLAIN : STYLE_BAD, summary);
    if (runnable)
        zones_add(draw_run(&start, STYLE_KEY, "Press Enter to start."), (Command){ACTION_ENTER, 0, 0});
    Rect machine = draw_box(cut_top(&area, machine_height), STYLE_BOLD, "This machine");
    draw_paragraph(&machine, STYLE_PLAIN, machine_text());
}

static void go_to(Section section)
{
    state.section = section;
    state.browsed = FALSE;
    const GPtrArray *offers = choices_offers(section);
    for (guint i = offers->len; takes_one(section) && i-- > 0;)
        if (choices_has(section, offers->pdata[i]))
            state.scrolls[section].cursor = (int)i;
}

/* Past either end of a section, a single step goes on into the next. */
static void move(int steps)
{
    int cursor = state.scrolls[state.section].cursor + steps;
    int section = (int)state.section + (cursor < 0 ? -1 : 1);
    gboolean outside = cursor < 0 || cursor >= (int)choices_offers(state.section)->len;
    if (outside && abs(steps) == 1 && section >= 0 && section < SECTION_COUNT) {
        go_to(section);
        return;
    }
    state.scrolls[state.section].cursor = cursor;
    state.browsed = TRUE;
}

static void choose(void)
{
    const Offer *offer = current_offer();
    state.browsed = FALSE;
    if (offer && takes_one(state.section) && offer->trouble)
        app_complain("%s", offer->trouble);
    else if (offer)
        (takes_one(state.section) ? choices_take : choices_toggle)(state.section, offer);
}

static void typed(const char *text)
{
    g_autoptr(GError) error = NULL;
    if (!choices_type(text, &error)) {
        app_complain("%s", error->message);
        return;
    }
    go_to(SECTION_SCENARIO);
    for (guint i = 0; i < choices_offers(SECTION_SCENARIO)->len; i++)
        if (choices_has(SECTION_SCENARIO, choices_offers(SECTION_SCENARIO)->pdata[i]))
            state.scrolls[SECTION_SCENARIO].cursor = (int)i;
}

static void take_options(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Request) request = app.read_options(FOR_RUN, text, &error);
    if (!request || !choices_apply(request, &error))
        app_complain("%s", error->message);
    else if (*text)
        app_say("The plan now has %s", text);
}

static void save(const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Plan) plan = plan_copy(choices_plan());
    if (choices_changed())
        text_take(&plan->description,
                  g_strdup_printf("Saved from Setup; it began as %s.", text_or(plan->name, "the defaults")));
    g_autofree char *path = plan_save_preset(plan, name, &error);
    if (!path) {
        app_complain("%s", error->message);
        return;
    }
    choices_reload();
    const Offer *saved = item_find(choices_offers(SECTION_PRESET), name);
    if (saved)
        choices_take(SECTION_PRESET, saved);
    go_to(SECTION_PRESET);
    app_say("Saved %s", path);
}

/* Enter on an offer that the cursor was moved to chooses it, and shows its plan; the next Enter starts. */
static void enter(void)
{
    const Offer *offer = current_offer();
    if (takes_one(state.section) && state.browsed && offer && !choices_has(state.section, offer)) {
        choose();
        return;
    }
    Request *request = request_new(FALSE);
    request->base = plan_copy(choices_plan());
    follow_start(request);
}

static void act(Command command)
{
    if (!choices_plan())
        return;
    switch (command.action) {
    case ACTION_VERTICAL: move(command.value); break;
    case ACTION_PAGE: move(command.value * PAGE); break;
    case ACTION_NEXT: go_to(wrapped((int)state.section + command.value, SECTION_COUNT)); break;
    case ACTION_PICK_GROUP: go_to(command.value); break;
    case ACTION_PICK:
        state.section = command.value / PICKS_A_SECTION;
        state.scrolls[state.section].cursor = command.value % PICKS_A_SECTION;
        G_GNUC_FALLTHROUGH;
    case ACTION_TOGGLE: choose(); break;
    case ACTION_ADD:
        if (current_offer())
            choices_toggle(state.section, current_offer());
        state.browsed = FALSE;
        break;
    case ACTION_TYPE:
        dialog_prompt("Measure your own",
                      "Type a command, as in a shell, or the name of a Python file with a run() function.", NULL,
                      typed);
        break;
    case ACTION_OPTIONS:
        dialog_prompt("Options", "Type options of `noisefloor run`, such as: --prepare 'make clean' --runs 20", NULL,
                      take_options);
        break;
    case ACTION_SAVE: dialog_prompt("Save as a preset", "Name it.", NULL, save); break;
    case ACTION_ENTER: enter(); break;
    default: break;
    }
}

static void close_view(void)
{
    choices_close();
    memo_clear(&busy_memo);
    g_clear_pointer(&state.machine, g_free);
}

const View setup_view = {
    "Setup",
    draw,
    act,
    .close = close_view,
    .glossary =
        "context\tWhere the work runs: a machine, and its CPUs, niceness and environment.\n"
        "condition\tHow it is measured: the gate that waits out other programs, the warm-up, and the pauses.\n"
        "scenario\tThe work: a built-in kernel, a command or a Python model.\n"
        "configuration\tOne scenario at one thread count.\n"
        "block\tOne configuration measured in a process of its own. Blocks differ more than the observations within "
        "one do, so it is blocks that a claim rests on.\n"
        "observation\tOne timed operation.\n"
        "time\tThe plan's pauses, plus its operations at the speed of a trial just made on this machine.\n"
        "!\tUnavailable here. Move onto it to see why, and the cure.",
};
