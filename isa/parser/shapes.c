#include "isa/parser/shapes.h"

#include "isa/parser/outline.h"

/* Operands are counted through both halves of a pair, with the second's from here on. */
enum { SECOND_HALF = 128, MOST_FIXED = 8 };

/* One such as vcc_lo, which is part of the outline. Its column moves with the lengths of the numbers before
 * it. */
struct fixed_operand {
    uint8_t operand, last_number, distance;
};

struct shape {
    struct instruction model;
    uint8_t places[MOST_NUMBERS]; /* For each number, its operand or modifier. */
    uint8_t fixed_count;
    struct fixed_operand fixed[MOST_FIXED];
};

static inline struct operand *operand_at(const struct instruction *instruction, unsigned place)
{
    return (struct operand *)&(place < SECOND_HALF ? instruction : instruction->dual)
        ->operands[place % SECOND_HALF];
}

/* NULL unless the text is one expression that only the linker can work out. */
static const struct link_formula *read_formula(struct parser *parser, struct span text)
{
    struct parse_error error;
    struct cursor cursor = cursor_over(text, &error);
    struct expression_value value;
    if (parser->links_later && expression_parse(&cursor, &parser->symbols, &value))
        return cursor.at == cursor.end && !g_ascii_isspace(cursor.end[-1]) ? value.formula : NULL;
    g_free(error.message);
    return NULL;
}

const struct instruction *shapes_parse(struct parser *parser, struct span text)
{
    struct outline outline;
    if (!parser->shapes.count || !outline_draw(text, &outline))
        return NULL;
    const struct shape *shape = span_map_find(&parser->shapes, (struct span){outline.text, outline.length});
    if (!shape)
        return NULL;
    unsigned last = outline.number_count - 1;
    bool has_formula = outline.numbers[last].kind == NUMBER_FORMULA;
    const struct link_formula *formula =
        has_formula
            ? read_formula(parser, span_between(text.start + outline.numbers[last].start, span_end(text)))
            : NULL;
    if (has_formula && !formula)
        return NULL;

    struct instruction *instruction = program_keep_instruction(parser->program, &shape->model, text);
    if (instruction->dual)
        instruction->dual = program_keep_instruction(parser->program, instruction->dual, text);
    for (unsigned i = 0; i <= last; i++) {
        const struct outlined_number *number = &outline.numbers[i];
        if (number->kind == NUMBER_OFFSET) {
            ((struct modifier *)instruction->modifiers)[shape->places[i]].value = (int32_t)number->integer;
            continue;
        }
        struct operand *operand = operand_at(instruction, shape->places[i]);
        operand->integer = number->integer;
        operand->reg = number->reg;
        operand->column = number->start;
    }
    for (const struct fixed_operand *fixed = shape->fixed; fixed < shape->fixed + shape->fixed_count; fixed++)
        operand_at(instruction, fixed->operand)->column =
            outline.numbers[fixed->last_number].end + fixed->distance;
    if (formula)
        parser_defer(parser, operand_at(instruction, shape->places[last]), formula);
    return instruction;
}

static bool is_made_of(const struct operand *operand, const struct outlined_number *number)
{
    return number->kind != NUMBER_OFFSET && operand->column == number->start &&
           operand->kind == (number->count ? OPERAND_REGISTER : OPERAND_INTEGER) &&
           operand->reg == number->reg && operand->count == number->count &&
           operand->integer == number->integer;
}

/* Returns how many numbers have become operands, or 0 if there are too many other operands. */
static unsigned place_operands(struct shape *shape, const struct outline *outline)
{
    unsigned placed = 0, first = 0;
    for (const struct instruction *half = &shape->model; half; half = half->dual, first = SECOND_HALF) {
        for (unsigned i = 0; i < half->explicit_count; i++) {
            const struct operand *operand = &half->operands[i];
            unsigned number = outline->number_count;
            while (number > 0 && outline->numbers[number - 1].start > operand->column)
                number--;
            if (number-- == 0)
                continue;
            if (is_made_of(operand, &outline->numbers[number])) {
                shape->places[number] = first + i;
                placed++;
            } else if (shape->fixed_count < MOST_FIXED) {
                shape->fixed[shape->fixed_count++] =
                    (struct fixed_operand){first + i, number, operand->column - outline->numbers[number].end};
            } else {
                return 0;
            }
        }
    }
    return placed;
}

/* Returns how many numbers have become modifiers. */
static unsigned place_offsets(struct shape *shape, const struct outline *outline)
{
    const struct instruction *model = &shape->model;
    unsigned placed = 0;
    for (unsigned i = 0; i < outline->number_count && !model->dual; i++) {
        const struct outlined_number *number = &outline->numbers[i];
        if (number->kind != NUMBER_OFFSET)
            continue;
        char last = model->text[number->start - strlen("0:")];
        enum modifier_id id = last == '0'   ? MODIFIER_OFFSET0
                              : last == '1' ? MODIFIER_OFFSET1
                                            : MODIFIER_OFFSET;
        for (unsigned k = 0; k < model->modifier_count; k++) {
            if (model->modifiers[k].id == id && model->modifiers[k].value == (int32_t)number->integer) {
                shape->places[i] = k;
                placed++;
            }
        }
    }
    return placed;
}

static bool was_deferred(const struct parser *parser, const struct operand *operand)
{
    const GArray *unresolved = parser->unresolved;
    return unresolved->len &&
           g_array_index(unresolved, struct unresolved, unresolved->len - 1).operand == operand;
}

void shapes_learn(struct parser *parser, const struct instruction *instruction, unsigned symbol_uses)
{
    struct outline outline;
    if (!outline_draw(instruction_text(instruction), &outline) || outline.number_count == 0)
        return;
    /* A symbol may have another value next time. */
    bool has_formula = outline.numbers[outline.number_count - 1].kind == NUMBER_FORMULA;
    struct shape shape = {*instruction};
    if (symbol_uses != has_formula ||
        place_operands(&shape, &outline) + place_offsets(&shape, &outline) != outline.number_count)
        return;
    if (has_formula && !was_deferred(parser, operand_at(instruction, shape.places[outline.number_count - 1])))
        return;
    /* What is read together is kept together. */
    struct arena *arena = &parser->shape_arena;
    struct span key = {arena_copy(arena, outline.text, outline.length), outline.length};
    struct shape *kept = span_map_entry(&parser->shapes, key)->value =
        arena_copy(arena, &shape, sizeof shape);
    kept->model.operands =
        arena_copy(arena, instruction->operands, instruction->operand_count * sizeof(struct operand));
}
