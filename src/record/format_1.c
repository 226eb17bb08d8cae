#include "record/format_1.h"

#include <string.h>

#include "base/each.h"
#include "base/text.h"

/* Neighbours that shared a `group`, or had none, were compared with each other. */
static Node *gather_groups(const Node *scenarios)
{
    Node *groups = node_new(NODE_LIST);
    Node *group = NULL;
    FOR_EACH (Node, scenario, scenarios->children) {
        const char *group_name = node_text(scenario, "group");
        if (!group || g_strcmp0(node_text(group, "name"), group_name) != 0) {
            group = node_add(groups, NULL, node_new(NODE_MAP));
            node_add(group, "variants", node_new(NODE_LIST));
            if (group_name)
                node_add(group, "name", node_scalar(group_name));
        }
        const char *name = text_or(node_text(scenario, "name"), "");
        node_add(node_get(group, "variants"), NULL, node_scalar(name));
        node_remove(scenario, NAMES("group"));
        if (g_str_has_suffix(name, " (twin)"))
            node_add(scenario, "control", node_scalar("true"));
    }
    return groups;
}

void format_1_upgrade_plan(Node *plan)
{
    static const char *const unwritten[][2] = {
        {"metric", "wall"}, {"early_share", "20%"}, {"total_share", "20%"}, {"stall", "4"}, {"hang", "100"}};
    Node *compare = node_get(plan, "compare");
    if (!node_get(compare, "design") || !node_get(plan, "scenarios"))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(unwritten); i++)
        if (!node_get(compare, unwritten[i][0]))
            node_add(compare, unwritten[i][0], node_scalar(unwritten[i][1]));
    node_add(plan, "groups", gather_groups(node_get(plan, "scenarios")));
}

void format_1_upgrade_layout(Layout *layout)
{
    int round = layout->file == FILE_ATTEMPTS ? ATTEMPT_ROUND : BLOCK_ROUND;
    layout->places[round] = layout->places[KEY_EXECUTION];
    layout->places[round + 1] = layout->places[KEY_SESSION];
}

void format_1_add_note(Notes *notes, const char *detail)
{
    const char *equals = g_strrstr(detail, " = ");
    for (NoteKind kind = 0; equals && kind < NOTE_KINDS; kind++) {
        if (!g_str_has_prefix(detail, note_phrases[kind]))
            continue;
        const char *start = MIN(detail + strlen(note_phrases[kind]) + 1, equals);
        g_autofree char *subject = g_strndup(start, equals - start);
        const char *value = equals + strlen(" = ");
        g_auto(GStrv) parts = g_strsplit_set(value, " ()", -1); /* a commit was "1a2b (clean)" */
        gboolean has_changes = kind == NOTE_COMMIT && g_strv_length(parts) == 4;
        notes_add(notes, note_new(kind, subject, has_changes ? parts[0] : value));
        if (has_changes)
            notes_add(notes, note_new(NOTE_CHANGES, subject, parts[2]));
    }
}

Cause format_1_cause(Event ending, const char *detail)
{
    return ending == EVENT_STOPPED && g_str_equal(detail, "it was interrupted") ? CAUSE_INTERRUPTED : CAUSE_NONE;
}
