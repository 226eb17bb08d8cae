#include "base/text.h"
#include "follow.h"
#include "present/why_words.h"
#include "present/wording.h"
#include "views/compare_form.h"
#include "views/matrix_rows.h"
#include "widgets/chart.h"
#include "widgets/dialog.h"
#include "widgets/draw.h"
#include "widgets/names.h"
#include "widgets/zones.h"

enum { WIDE_CELL = 18, NARROW_CELL = 11, FLOOR_WIDTH = 6, EXTRA_WIDTH = 9 };

static const double SLIDER_SPAN = 0.5;

typedef struct {
    NameColumns names;
    int cell;  /* its width */
    int floor; /* its width, or 0 if the names need the room */
    gboolean extras;
} Columns;

static void *build_curve(const Question *question)
{
    g_autoptr(Analysis) analysis = analysis_new(question->subject.series, question->subject.lens);
    return figure_exceedance(analysis, question->subject.threshold);
}

static struct {
    Scroll scroll;
    int page;
    char *filter;
    MatrixSort sort;
    Memo curve;
} state = {.curve = {build_curve, .free = (GDestroyNotify)figure_free}};

static Columns lay_out(int width)
{
    Columns columns = {names_measure(app.inputs->study), WIDE_CELL, FLOOR_WIDTH, FALSE};
    int spare = width - FLOOR_WIDTH - SLIDERS * (WIDE_CELL + 1) - names_width(&columns.names);
    columns.extras = spare >= 4 * (EXTRA_WIDTH + 1);
    spare -= columns.extras ? 4 * (EXTRA_WIDTH + 1) : 0;
    columns.cell = CLAMP(WIDE_CELL + (int)floor((double)spare / SLIDERS), NARROW_CELL, 44);
    int room = width - SLIDERS * (columns.cell + 1);
    if (columns.cell == NARROW_CELL && names_width(&columns.names) > room - FLOOR_WIDTH)
        columns.floor = 0;
    names_narrow(&columns.names, room - columns.floor);
    return columns;
}

/* The track is finer at its low end, where most claims are. */
static int track_position(double threshold, int width)
{
    return (int)lround(sqrt(MIN(threshold / SLIDER_SPAN, 1)) * (width - 1));
}

static void draw_slider(Rect area, int slider)
{
    gboolean moved = fabs(app.thresholds[slider] - app.declared[slider]) > 1e-9;
    Style style = slider == app.slider ? STYLE_KEY : STYLE_FAINT;
    Rect label = cut_top(&area, 1);
    zones_add(label, (Command){ACTION_PICK_GROUP, slider, 0});
    draw_run(&label, slider == app.slider ? STYLE_SELECTED : STYLE_BOLD, " %s ",
             format_percent(app.thresholds[slider]).s);
    if (moved)
        draw_run(&label, STYLE_WARNING, label.width > 7 ? " was %s" : "*%s", format_percent(app.declared[slider]).s);
    Rect track = cut_top(&area, 1);
    cut_right(&track, 1);
    if (track.width < 2 || track.height < 1)
        return;
    zones_add(track, (Command){ACTION_DRAG, slider, 0});
    draw_fill(track, style, slider == app.slider ? "━" : "─");
    draw_glyph(track.x + track_position(app.declared[slider], track.width), track.y, STYLE_WARNING, U'┴');
    draw_glyph(track.x + track_position(app.thresholds[slider], track.width), track.y,
               slider == app.slider ? STYLE_KEY : STYLE_PLAIN, U'●');
}

static void draw_headings(Rect area, const Columns *columns)
{
    Rect names = cut_left(&area, names_width(&columns->names));
    cut_top(&names, 1);
    names_draw(&names, &columns->names, NULL, STYLE_FAINT);
    for (int slider = 0; slider < SLIDERS; slider++)
        draw_slider(cut_left(&area, columns->cell + 1), slider);
    Rect top = cut_top(&area, 1);
    draw_cell(&top, -columns->floor, STYLE_FAINT, "noise");
    draw_cell(&area, -columns->floor, STYLE_FAINT, "floor");
    static const char *const extras[] = {"median", "CV", "mdd", "blocks"};
    for (size_t i = 0; i < G_N_ELEMENTS(extras) && columns->extras; i++)
        draw_cell(&area, -EXTRA_WIDTH, STYLE_FAINT, extras[i]);
}

static ShortText cell_text(const Verdict *verdict, int width)
{
    static const char *const brief[] = {"caut.", "insuf", "cond.", "strong"};
    double percent = verdict->rate * 100;
    ShortText rate = isnan(percent)                 ? (ShortText){"-"}
                     : percent > 0 && percent < 0.5 ? (ShortText){"<1%"}
                                                    : format_short("%.0f%%", percent);
    const char *symbol = support_symbol(verdict->support);
    const char *word = support_names[verdict->support];
    if (width < WIDE_CELL)
        return format_short("%3s %s%s", rate.s, symbol,
                            (width < WIDE_CELL - 2 || text_width(word) + 5 > width) ? brief[verdict->support] : word);
    return format_short("%*s %s %s", verdict->support == SUPPORT_INSUFFICIENT && width == WIDE_CELL ? 3 : 4, rate.s,
                        symbol, word);
}

static void draw_row(Rect line, const Columns *columns, MatrixRow *row, int index)
{
    gboolean current = index == state.scroll.cursor;
    const Analysis *analysis = row->analysis;
    zones_add(line, (Command){ACTION_PICK, index * SLIDERS + app.slider, 0});
    names_draw(&line, &columns->names, row->series, current ? STYLE_KEY : STYLE_PLAIN);
    for (int slider = 0; slider < SLIDERS; slider++) {
        const Verdict *verdict = matrix_verdict(row, slider);
        Rect cell = cut_left(&line, columns->cell);
        cut_left(&line, 1);
        zones_add(cell, (Command){ACTION_PICK, index * SLIDERS + slider, 0});
        Rect gauge = rect_inset(cut_right(&cell, cell.width > WIDE_CELL + 8 ? cell.width - WIDE_CELL - 2 : 0), 1, 0);
        draw_fill(cut_left(&gauge, (int)ceil(fmax(verdict->rate, 0) * gauge.width)), support_style(verdict->support),
                  "▪");
        draw_fill(gauge, STYLE_FAINT, "·");
        draw_cell(&cell, cell.width, current && slider == app.slider ? STYLE_SELECTED : support_style(verdict->support),
                  cell_text(verdict, cell.width).s);
    }
    draw_cell(&line, -columns->floor, STYLE_PLAIN, format_share(analysis->noise_floor).s);
    const ShortText extras[] = {
        format_value(metric_unit(analysis->estimates->lens.metric, row->series), analysis->summary.median),
        format_share(analysis->summary.cv), format_share(analysis->mdd), format_count((double)analysis->blocks)};
    for (size_t i = 0; i < G_N_ELEMENTS(extras) && columns->extras; i++)
        draw_cell(&line, -EXTRA_WIDTH, STYLE_PLAIN, extras[i].s);
}

static void draw_detail(Rect area, MatrixRow *row)
{
    const Analysis *analysis = row->analysis;
    const Verdict *verdict = matrix_verdict(row, app.slider);
    g_autofree char *names = names_shared(NULL, row->series);
    Rect inside = draw_box(area, STYLE_BOLD, "%s at %s · %s", row->series->id.scenario,
                           format_percent(verdict->threshold).s, names);
    Question question = app_question();
    const Figure *curve = memo_get(&state.curve, &question);
    Rect chart = cut_left(&inside, inside.width * (inside.width > 100 ? 5 : 4) / 10);
    if (curve && !figure_is_empty(curve))
        chart_draw(chart, curve, NULL);
    cut_left(&inside, 2);
    Rect label = cut_top(&inside, 1);
    draw_run(&label, support_style(verdict->support), "%s %s", support_symbol(verdict->support),
             support_names[verdict->support]);
    draw_run(&label, STYLE_PLAIN, " · noise floor %s", format_share(analysis->noise_floor).s);
    Rect numbers = cut_top(&inside, inside.height > 10 ? 3 : 2);
    draw_line(&numbers, STYLE_PLAIN, "CV %s · n_obs %s · n_req %s", format_share(analysis->summary.cv).s,
              format_count(analysis->n_obs).s, format_count(verdict->n_req).s);
    draw_line(&numbers, row->facts.hashes > 1 ? STYLE_WARNING : STYLE_PLAIN, "mdd %s · %s",
              format_share(analysis->mdd).s, facts_hash_phrase(&row->facts));
    g_autofree char *summary = wording_summary(analysis, verdict);
    g_autofree char *energy = analysis->estimates->lens.metric == METRIC_ENERGY ? wording_energy(row->series) : NULL;
    g_autofree char *text = g_strconcat(summary, verdict->support == SUPPORT_CAUTIOUS ? " Press c." : "",
                                        energy ? "\n" : NULL, energy, NULL);
    draw_paragraph(&inside, STYLE_PLAIN, text);
    g_autofree char *evidence = inside.height > 6 && !follow_running() ? wording_evidence(analysis, verdict) : NULL;
    cut_top(&inside, 1);
    if (evidence && paragraph_height(evidence, inside.width) <= inside.height)
        draw_paragraph(&inside, STYLE_FAINT, evidence);
}

static void draw_title(Rect *area, const Columns *columns, const MatrixRow *row, guint shown)
{
    static const char *const sorts[] = {NULL, "by name", "by rate", "by floor"};
    guint all = app.inputs->study->series->len;
    Rect line = cut_top(area, 1);
    draw_run(&line, STYLE_BOLD, "How often do two runs of the same thing differ by more than%s",
             theme_has_unicode() ? "…" : "...");
    g_autoptr(GString) order = g_string_new(sorts[state.sort]);
    if (shown > (guint)state.page || shown < all)
        text_list_add(order, " ", "%d/%u", shown ? state.scroll.cursor + 1 : 0, shown);
    if (follow_running())
        text_list_add(order, " ", "so far");
    draw_cell(&line, -line.width, STYLE_WARNING, matrix_rows_stale() ? "working…" : order->str);
    line = cut_top(area, 1);
    if (state.filter)
        draw_run(&line, STYLE_WARNING, "/%s  ", state.filter);
    g_autofree char *lens = app_describe_lens(row ? &row->analysis->estimates->lens : NULL);
    draw_run(&line, STYLE_ACCENT, "%s", lens);
    if (!row)
        return;
    if (row->analysis->estimates->pieces)
        draw_run(&line, STYLE_WARNING, " · within one run");
    else
        draw_run(&line, STYLE_FAINT, " · %s%s%s", format_counted((double)row->analysis->blocks, "block").s,
                 isnan(row->facts.span) ? "" : " over ",
                 isnan(row->facts.span) ? "" : format_seconds(row->facts.span).s);
    g_autofree char *shared = names_shared(&columns->names, row->series);
    if (*shared && text_width(shared) + 3 <= line.width)
        draw_run(&line, STYLE_FAINT, " · %s", shared);
}

/* The cursor stays on the selected series as rows move about, or else goes to the first. */
static MatrixRow *find_selected(const GPtrArray *rows)
{
    state.scroll.cursor = 0;
    for (guint i = 0; i < rows->len; i++)
        if (((const MatrixRow *)rows->pdata[i])->series == app.selected)
            state.scroll.cursor = (int)i;
    MatrixRow *row = rows->len ? rows->pdata[state.scroll.cursor] : NULL;
    app.selected = row ? row->series : app.selected;
    return row;
}

static void draw(Rect area)
{
    if (app_draw_empty(area))
        return;
    g_autoptr(GPtrArray) rows = matrix_rows(state.filter, state.sort);
    if (!rows) {
        draw_notice(area, "Working out the matrix…");
        return;
    }
    MatrixRow *selected = find_selected(rows);
    if (selected && area.height > 12) {
        gboolean is_survey = app_record() && plan_surveys(app_record()->plan); /* whose own figure is better */
        g_autofree char *news = why_good_news(is_survey ? NAN : selected->paired, selected->paired_seconds);
        Rect line = rect_inset(cut_bottom(&area, 1), 1, 0);
        draw_run(&line, STYLE_GOOD, "%s", news);
        zones_add(draw_run(&line, STYLE_FAINT, " Press 8 for why."), (Command){ACTION_TAB, TAB_WHY, 0});
    }
    int detail_height = area.height < 16 ? 0 : MAX(area.height - 5 - (int)rows->len, MAX(9, area.height / 3));
    Rect detail = cut_bottom(&area, detail_height);
    area = rect_inset(area, 1, 0);
    Columns columns = lay_out(area.width);
    state.page = MAX(area.height - 4, 1);
    scroll_fit(&state.scroll, (int)rows->len, state.page);
    draw_title(&area, &columns, selected, rows->len);
    draw_headings(cut_top(&area, 2), &columns);
    for (int i = state.scroll.first; i < (int)rows->len && area.height > 0; i++)
        draw_row(cut_top(&area, 1), &columns, rows->pdata[i], i);
    if (selected)
        draw_detail(detail, selected);
    else
        draw_notice(area, "No row holds those words. Esc shows all.");
}

static void select_row(int index, gboolean relative)
{
    g_autoptr(GPtrArray) rows = matrix_rows(state.filter, state.sort);
    if (!rows || !find_selected(rows))
        return;
    index += relative ? state.scroll.cursor : 0;
    app.selected = ((const MatrixRow *)rows->pdata[CLAMP(index, 0, (int)rows->len - 1)])->series;
}

static void filter_by(const char *words)
{
    text_take(&state.filter, *words ? g_strdup(words) : NULL);
}

static void drag(int slider, double fraction)
{
    double percent = 100 * SLIDER_SPAN * fraction * fraction;
    app.slider = slider;
    app.thresholds[slider] = MAX(percent < 10 ? round(2 * percent) / 2 : round(percent), 0.5) / 100;
}

static void act(Command command)
{
    switch (app.inputs ? command.action : ACTION_NONE) {
    case ACTION_VERTICAL: select_row(command.value, TRUE); break;
    case ACTION_PAGE: select_row(command.value * state.page, TRUE); break;
    case ACTION_SIDEWAYS: app_slide(command.value); break;
    case ACTION_NEXT: app.slider = wrapped(app.slider + command.value, SLIDERS); break;
    case ACTION_PICK_GROUP: app.slider = command.value; break;
    case ACTION_DRAG: drag(command.value, command.fraction); break;
    case ACTION_PICK:
        select_row(command.value / SLIDERS, FALSE);
        app.slider = command.value % SLIDERS;
        break;
    case ACTION_RESET: memcpy(app.thresholds, app.declared, sizeof app.thresholds); break;
    case ACTION_SORT:
        state.sort = wrapped((int)state.sort + command.value, SORT_COUNT);
        select_row(0, FALSE);
        break;
    case ACTION_FILTER:
        dialog_prompt("Filter", "Words of a scenario, context, condition or label; x2 is two threads.", state.filter,
                      filter_by);
        break;
    case ACTION_BACK: filter_by(""); break;
    case ACTION_ENTER:
        select_row(0, TRUE);
        claim_view.act((Command){ACTION_PICK, 0, 0});
        app_go(TAB_CLAIM);
        break;
    case ACTION_COMPARE: compare_form_open(app.selected); break;
    default: break;
    }
}

static void forget(void)
{
    matrix_rows_forget();
    memo_clear(&state.curve);
    filter_by("");
}

const View matrix_view = {
    "Matrix",
    draw,
    act,
    forget,
    .glossary =
        "the rate\tTake two runs of the very same thing. This is how often they differ by more than the slider. "
        "If that is often, a difference of that size proves little.\n"
        "● strong\tIdentical runs seldom differ by that much, and the record is large enough. It rates the "
        "measurement, and is no evidence that anything changed. It must pass at half the slider too, or if it is short "
        "at a third.\n"
        "◐ conditional\tIt missed a test for strong: claim it with its conditions.\n"
        "○ cautious\tIdentical runs often differ by that much: it is an observation, no more.\n"
        "◌ insufficient\tToo few blocks, or too coarse a clock, to say.\n"
        "noise floor\tThe smallest difference that identical runs seldom exceed.\n"
        "curve\tThe rate for every threshold. The upright line is the slider.\n"
        "CV\tThe standard deviation as a share of the mean.\n"
        "n_obs\tThe observations that count in one execution.\n"
        "n_req\tThe independent observations a side that would detect this difference.\n"
        "mdd\tThe smallest difference that n_obs would detect.\n"
        "hash\tIf the output's hash repeated, the work was the same each time.\n"
        "was 5%\tThe slider has left its declared value, marked ┴. A threshold chosen after seeing the data flatters a "
        "claim.\n"
        "4!\tMore threads than CPUs.",
};
