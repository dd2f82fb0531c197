#include "isa/parser/symbols.h"

#include "base/suggest.h"

struct symbol *symbols_get(struct symbols *symbols, struct span name)
{
    struct span_entry *entry = span_map_entry(&symbols->by_name, name);
    if (!entry->value)
        entry->value = arena_copy(&symbols->arena, &(struct symbol){.name = name}, sizeof(struct symbol));
    return entry->value;
}

/* The symbol named by the bare digits counts how often that label has been defined. */
struct symbol *symbols_numbered(struct symbols *symbols, struct span digits, bool forward)
{
    int64_t turn = symbols_get(symbols, digits)->value + forward;
    g_autofree char *name = g_strdup_printf("%.*s:%" G_GINT64_FORMAT, SPAN_ARGS(digits), turn);
    struct symbol *symbol = symbols_get(symbols, span_of(arena_strdup(&symbols->arena, name)));
    symbol->name = digits;
    return symbol;
}

struct symbol *symbols_pass_numbered(struct symbols *symbols, struct span digits)
{
    symbols_get(symbols, digits)->value++;
    return symbols_numbered(symbols, digits, false);
}

char *symbols_suggest(const struct symbols *symbols, struct span typed)
{
    struct suggestion suggestion = suggestion_for(typed);
    for (uint32_t i = 0; i < symbols->by_name.capacity; i++) {
        const struct symbol *symbol = symbols->by_name.entries[i].value;
        if (symbol && symbol->kind != SYMBOL_UNDEFINED && !span_equal(symbol->name, typed))
            suggestion_consider(&suggestion, symbol->name);
    }
    return suggestion_phrase(&suggestion);
}

void symbols_clear(struct symbols *symbols)
{
    span_map_clear(&symbols->by_name);
    arena_clear(&symbols->arena);
}
