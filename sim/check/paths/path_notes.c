#include "sim/check/paths/paths.h"

/* NULL if the turn needs no telling. The caller frees it. */
static char *describe_turn(const struct program *program, struct path_turn turn)
{
    enum action action = program->statements[turn.from].instruction->opcode->action;
    const char *label = program_label_at(program, turn.to);
    g_autofree char *place = label ? g_strconcat(" to ", label, NULL) : g_strdup("");
    if (action_is_call(action))
        return g_strdup_printf("on the path through this call%s", place);
    if (action == ACTION_INDIRECT_JUMP)
        return label ? g_strdup_printf("on the path where this jump goes%s", place) : NULL;
    if (turn.to <= turn.from)
        return g_strdup_printf("on the path where this branch goes back%s, as in a loop's next trip", place);
    return turn.to == turn.from + 1 ? g_strdup("on the path where this branch is not taken")
                                    : g_strdup_printf("on the path where this branch is taken%s", place);
}

static void tell_distance(const struct path *path, struct finding *finding)
{
    for (unsigned i = 0; i < finding->notes->len && path->distance; i++) {
        struct note *note = &g_array_index(finding->notes, struct note, i);
        if (note->place.statement == path->cause) {
            g_autofree char *message = note->message;
            note->message = g_strdup_printf("%s; %u instruction%s between", message, path->distance,
                                            path->distance == 1 ? " lies" : "s lie");
            return;
        }
    }
}

static void tell_turns(const struct inspection *inspection, const struct path *path, struct finding *finding)
{
    finding->distance = path->distance + 1;
    tell_distance(path, finding);
    for (uint32_t i = 0; i < path->turn_count; i++) {
        g_autofree char *text = describe_turn(inspection->program, path->turns[i]);
        if (text)
            finding_add_note(finding, inspection->program, path->turns[i].from, "%s", text);
    }
}

void path_describe(const struct inspection *inspection, const struct path *path, struct finding *finding)
{
    finding->is_unproven =
        path ? path->is_unproven : inspection->ran_out_of_effort || inspection->path_effort <= 0;
    if (path)
        tell_turns(inspection, path, finding);
    if (finding->is_unproven)
        finding_add_note(finding, inspection->program, finding->place.statement,
                         "the branches before this were too many to tell whether that path can be taken");
}
