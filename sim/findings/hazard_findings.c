#include "sim/findings/hazard_findings.h"

#include "base/sorted.h"

#include "sim/findings/advice.h"
#include "sim/findings/misplaced.h"
#include "sim/findings/rules.h"

enum { LISTED_USES = 4, WEAK_WAIT_SEARCH = 200 };

/* The hazards of one statement and rule. */
struct hazard_site {
    const struct hazard *hazards;
    unsigned count;
    struct wait mend;
};

/* One missing wait, which may show at several statements. */
struct cause {
    struct finding *finding;
    uint32_t first, last; /* Statements. */
    unsigned sites;
};

struct hazard_writer {
    const struct program *program;
    const struct counter_rules *rules;
    GHashTable *by_operation;                /* struct cause, by the statement in flight. */
    struct cause *by_counter[COUNTER_COUNT]; /* The latest. */
    struct finding *over_wmma, *after_scalar_loads;
};

const struct rule *hazard_rule(const struct hazard *hazard)
{
    if (hazard->kind == HAZARD_SYS_STORE)
        return &rule_sys_store;
    return hazard->is_disputed ? &rule_disputed_order : &rule_missing_wait;
}

static bool is_over_wmma_source(const struct hazard *hazard)
{
    return hazard->is_disputed && hazard->stream == STREAM_VALU_MATRIX;
}

/* At a statement, the hazard to describe comes first: an undisputed one, a read, and the youngest. */
static int compare_hazards(const void *left, const void *right)
{
    const struct hazard *a = left, *b = right;
    int order = COMPARE(a->statement, b->statement);
    order = order ? order : COMPARE(a->kind == HAZARD_SYS_STORE, b->kind == HAZARD_SYS_STORE);
    order = order ? order : COMPARE(a->is_disputed, b->is_disputed);
    order = order ? order : COMPARE(a->kind, b->kind);
    order = order ? order : COMPARE(a->age, b->age);
    order = order ? order : COMPARE(a->stream, b->stream);
    order = order ? order : COMPARE(a->reg, b->reg);
    return order ? order : COMPARE(b->cause, a->cause);
}

static const struct instruction *instruction_at(const struct hazard_writer *writer, uint32_t statement)
{
    return writer->program->statements[statement].instruction;
}

static const char *counter_of(const struct hazard_writer *writer, const struct hazard *hazard)
{
    return counter_name(writer->rules->target, writer->rules->streams[hazard->stream].counter);
}

/* What to call the operation in flight. */
static const char *noun_for(const struct hazard_writer *writer, const struct hazard *hazard)
{
    const struct opcode *opcode = instruction_at(writer, hazard->cause)->opcode;
    switch (opcode->action) {
    case ACTION_LOAD:
        return "load";
    case ACTION_STORE:
        return "store";
    case ACTION_ATOMIC:
        return "atomic";
    case ACTION_SAMPLE:
        return "sample";
    case ACTION_CALL:
    case ACTION_INDIRECT_CALL:
        return "call's stores";
    default:
        return opcode->unit == UNIT_EXPORT ? "export" : opcode->name;
    }
}

/* Of the instruction, or the VOPD half, that has the operand. */
static const char *mnemonic_at(const struct hazard_writer *writer, const struct hazard *hazard)
{
    const struct instruction *instruction = instruction_at(writer, hazard->statement),
                             *dual = instruction->dual;
    for (unsigned i = 0; dual && i < dual->operand_count; i++)
        if (hazard->operand == &dual->operands[i])
            return dual->opcode->name;
    return instruction->opcode->name;
}

static char *counters_listed(const struct target *target, const struct wait *wait)
{
    GString *text = g_string_new(NULL);
    for (unsigned left = wait_counters(wait); left; left &= left - 1)
        g_string_append_printf(text, "%s%s",
                               !text->len          ? ""
                               : left & (left - 1) ? ", "
                                                   : " and ",
                               counter_name(target, __builtin_ctz(left)));
    return g_string_free(text, FALSE);
}

static char *describe(const struct hazard_writer *writer, const struct hazard_site *site)
{
    const struct hazard *hazard = site->hazards;
    const char *name = mnemonic_at(writer, hazard),
               *verb = hazard->kind == HAZARD_READ ? "reads" : "overwrites";
    struct register_name reg = register_name(hazard->reg, hazard->count);
    g_autofree char *counters = counters_listed(writer->rules->target, &site->mend);
    if (hazard->kind == HAZARD_SYS_STORE)
        return g_strdup_printf(
            "%s has scope:SCOPE_SYS, but %s may not be zero, so it can overtake earlier accesses", name,
            counters);
    if (hazard->cause == NO_STATEMENT && hazard->kind == HAZARD_RETURN)
        return g_strdup_printf("the function returns without having waited for its caller's operations on %s",
                               counters);
    if (hazard->cause == NO_STATEMENT)
        return g_strdup_printf("%s %s %s, which the caller may have left pending on %s", name, verb, reg.text,
                               counters);
    const char *noun = noun_for(writer, hazard);
    if (hazard->kind == HAZARD_RETURN)
        return g_strdup_printf("the function returns while the %s that uses %s may still be in flight", noun,
                               reg.text);
    if (hazard->kind == HAZARD_SOURCE)
        return g_strdup_printf("%s overwrites %s while an earlier %s may still read it%s", name, reg.text,
                               noun, hazard->stream >= STREAM_VALU ? ", in expert scheduling mode" : "");
    if (hazard->stream >= STREAM_VALU)
        return g_strdup_printf("%s %s %s before the result of %s is written, in expert scheduling mode", name,
                               verb, reg.text, noun);
    return g_strdup_printf("%s %s %s while its %s may still be in flight", name, verb, reg.text, noun);
}

static char *describe_order(const struct hazard_writer *writer, const struct hazard *hazard)
{
    const char *counter = counter_of(writer, hazard);
    if (is_over_wmma_source(hazard))
        return g_strdup("LLVM waits for that, but shipped libraries count on a load taking longer");
    if (hazard->is_disputed && hazard->stream >= STREAM_SOURCES_DS)
        return g_strdup_printf("XCNT shows that its address is translated, but LLVM waits on %s too",
                               counter);
    if (hazard->is_disputed && hazard->stream == STREAM_FLAT_VM)
        return g_strdup_printf(
            "LLVM counts on %s being full of younger accesses, but flat ones that go to LDS may overtake it",
            counter);
    if (hazard->is_disputed)
        return g_strdup_printf(
            "LLVM takes it to be in order with other kinds of operation, which %s does not promise", counter);
    if (!writer->rules->streams[hazard->stream].ordered)
        return g_strdup_printf("it may finish out of order on %s, so only a wait for 0 covers it", counter);
    if (hazard->age == 0)
        return g_strdup_printf("it is the youngest operation of its kind on %s", counter);
    return g_strdup_printf("%u younger operation%s on %s", hazard->age, hazard->age == 1 ? " is" : "s are",
                           counter);
}

static void note_cause(const struct hazard_writer *writer, struct finding *finding,
                       const struct hazard *hazard)
{
    const struct program *program = writer->program;
    if (hazard->cause == NO_STATEMENT) {
        finding_add_note(finding, program, program_function_at(program, hazard->statement)->first,
                         "by LLVM's calling convention, a function starts with anything in flight");
        return;
    }
    if (hazard->kind == HAZARD_SYS_STORE) {
        finding_add_note(finding, program, hazard->cause, "this %s may still be on %s",
                         noun_for(writer, hazard), counter_of(writer, hazard));
        return;
    }
    const struct opcode *opcode = instruction_at(writer, hazard->cause)->opcode;
    bool is_source = hazard->kind == HAZARD_SOURCE || opcode->unit == UNIT_EXPORT;
    g_autofree char *order = describe_order(writer, hazard);
    finding_add_note(finding, program, hazard->cause, "%s is %s here; %s",
                     register_name(hazard->reg, hazard->count).text,
                     is_source                       ? "read"
                     : opcode->action == ACTION_LOAD ? "loaded"
                                                     : "written",
                     order);
    if (hazard->is_on_other_half && hazard->stream < STREAM_VALU)
        finding_add_note(
            finding, program, hazard->cause, "it loads only the other 16-bit half, but %s",
            program->target->features & TARGET_SRAM_ECC
                ? "with SRAM ECC that writes the whole register"
                : "the hardware lets that disturb the VALU's half; LLVM waits for it from version 22 on");
    if (opcode->unit == UNIT_FLAT && !is_source && !writer->rules->flat_is_global)
        finding_add_note(finding, program, hazard->cause,
                         "a flat access may go to memory or to LDS, so it needs both %s and %s",
                         counter_name(program->target, COUNTER_LOAD),
                         counter_name(program->target, COUNTER_DS));
}

static unsigned count_waited(const struct hazard_writer *writer, uint32_t statement, enum counter counter)
{
    return wait_decode(writer->rules->target, instruction_at(writer, statement)).count[counter];
}

static void note_weak_wait(const struct hazard_writer *writer, struct finding *finding,
                           const struct hazard *hazard)
{
    enum counter counter = writer->rules->streams[hazard->stream].counter;
    for (uint32_t i = hazard->statement, stop = look_back_to(i, WEAK_WAIT_SEARCH, 0); i-- > stop;) {
        if (i == hazard->cause || action_transfers_control(instruction_at(writer, i)->opcode->action) ||
            program_label_at(writer->program, i + 1))
            return;
        unsigned count = count_waited(writer, i, counter);
        if (count <= hazard->age)
            return;
        if (count != WAIT_NONE) {
            finding_add_note(finding, writer->program, i, "this wait is too weak: it lets %s stay at %u",
                             counter_of(writer, hazard), count);
            return;
        }
    }
}

static char *quote_wait(const struct target *target, const struct wait *wait)
{
    g_auto(GStrv) lines = wait_instructions(target, wait);
    return quote_instructions(lines);
}

/* Whether a single wait at the cause's first statement would have covered this hazard too. */
static bool follows_from(const struct hazard_writer *writer, const struct cause *cause,
                         const struct hazard *hazard)
{
    if (hazard->cause >= cause->first && hazard->cause <= hazard->statement)
        return false;
    for (uint32_t i = cause->last; i < hazard->statement; i++)
        if (action_transfers_control(instruction_at(writer, i)->opcode->action) ||
            count_waited(writer, i, writer->rules->streams[hazard->stream].counter) != WAIT_NONE)
            return false;
    return true;
}

static struct cause *earlier_cause(struct hazard_writer *writer, const struct hazard_site *site)
{
    struct cause *found = NULL;
    for (const struct hazard *hazard = site->hazards; hazard < site->hazards + site->count; hazard++) {
        struct cause *cause = g_hash_table_lookup(writer->by_operation, GUINT_TO_POINTER(hazard->cause));
        struct cause **latest = &writer->by_counter[writer->rules->streams[hazard->stream].counter];
        if (!cause && *latest && !follows_from(writer, *latest, hazard))
            *latest = NULL;
        if (!cause && !*latest)
            return NULL;
        found = found ? found : cause ? cause : *latest;
    }
    return found;
}

static void remember(struct hazard_writer *writer, struct cause *cause, const struct hazard_site *site)
{
    cause->last = site->hazards->statement;
    for (const struct hazard *hazard = site->hazards; hazard < site->hazards + site->count; hazard++) {
        g_hash_table_insert(writer->by_operation, GUINT_TO_POINTER(hazard->cause), cause);
        writer->by_counter[writer->rules->streams[hazard->stream].counter] = cause;
    }
}

static void note_further_use(const struct hazard_writer *writer, struct cause *cause,
                             const struct hazard_site *site)
{
    const struct hazard *hazard = site->hazards;
    g_autofree char *quoted = quote_wait(writer->rules->target, &site->mend);
    if (++cause->sites <= LISTED_USES)
        finding_add_note(cause->finding, writer->program, hazard->statement,
                         "for the same reason, this needs %s", quoted);
    else if (cause->sites == LISTED_USES + 1)
        finding_add_note(cause->finding, writer->program, hazard->statement,
                         "so do this and perhaps later instructions; `wavesim fix` mends them all");
}

static char *subjects_at(const struct hazard_writer *writer, const struct hazard_site *site)
{
    g_autoptr(GString) words = g_string_new(" ");
    for (const struct hazard *hazard = site->hazards; hazard < site->hazards + site->count; hazard++)
        for (unsigned i = 0; i < MAX(hazard->count, 1); i++) {
            g_autofree char *word =
                g_strdup_printf(" %s%s%s ", counter_of(writer, hazard), hazard->count ? ":" : "",
                                hazard->count ? register_name(hazard->reg + i, 1).text : "");
            if (!strstr(words->str, word))
                g_string_append(words, word + 1);
        }
    return g_strndup(words->str + 1, words->len - 2);
}

static struct hazard_site site_at(const struct hazard *first, const struct hazard *end)
{
    struct hazard_site site = {first, 0, wait_none()};
    for (const struct hazard *hazard = first;
         hazard < end && hazard->statement == first->statement &&
         (hazard->kind == HAZARD_SYS_STORE) == (first->kind == HAZARD_SYS_STORE);
         hazard++, site.count++)
        wait_combine(&site.mend, &hazard->mend);
    return site;
}

/* The site's hazard whose load may be misplaced, or NULL. */
static const struct hazard *misplaced_at(struct load_tracer *tracer, const struct hazard_site *site)
{
    for (const struct hazard *hazard = site->hazards; hazard < site->hazards + site->count; hazard++)
        if (hazard_rule(hazard) == &rule_missing_wait &&
            load_overwritten_unread(tracer, hazard->cause, hazard->statement) != NO_STATEMENT)
            return hazard;
    return NULL;
}

static bool follows_only_scalar_loads(const struct hazard_site *site)
{
    return site->hazards->kind == HAZARD_SYS_STORE && wait_counters(&site->mend) == 1 << COUNTER_KM;
}

/* Of some warnings a kernel has hundreds, so the first stands for them all. NULL for the others. */
static struct finding **first_of_kind(struct hazard_writer *writer, const struct hazard_site *site)
{
    if (is_over_wmma_source(site->hazards))
        return &writer->over_wmma;
    bool is_allowed = program_allows(writer->program, site->hazards->statement, rule_sys_store.name);
    return follows_only_scalar_loads(site) && !is_allowed ? &writer->after_scalar_loads : NULL;
}

static bool counts_as_repeat(struct hazard_writer *writer, const struct hazard_site *site)
{
    struct finding **first = first_of_kind(writer, site);
    if (!first || !*first)
        return false;
    (*first)->repeats++;
    return true;
}

static struct finding *begin_finding(struct hazard_writer *writer, const struct hazard_site *site)
{
    const struct hazard *hazard = site->hazards;
    g_autofree char *message = describe(writer, site);
    struct finding **first = first_of_kind(writer, site);
    struct finding *finding =
        finding_new(hazard_rule(hazard), writer->program, hazard->statement, hazard->operand, "%s%s", message,
                    first ? " (said once for a kernel)" : "");
    finding->subjects = subjects_at(writer, site);
    note_cause(writer, finding, hazard);
    /* LLVM's code asks for that wait before a volatile store, and leaves it out before an atomic one. */
    if (follows_only_scalar_loads(site))
        finding->severity = SEVERITY_WARNING;
    if (first)
        *first = finding;
    return finding;
}

void hazard_findings(const struct program *program, const struct counter_rules *rules, GArray *hazards,
                     path_describer describe_path, void *context, GPtrArray *findings)
{
    if (hazards->len == 0)
        return;
    g_array_sort(hazards, compare_hazards);
    g_autoptr(GHashTable) by_operation = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) causes = g_ptr_array_new_with_free_func(g_free);
    struct hazard_writer writer = {program, rules, by_operation};
    struct load_tracer tracer = {program};
    const struct hazard *hazard = (const struct hazard *)hazards->data, *end = hazard + hazards->len;
    for (struct hazard_site site; hazard < end; hazard += site.count) {
        site = site_at(hazard, end);
        if (counts_as_repeat(&writer, &site))
            continue;
        const struct rule *rule = hazard_rule(hazard);
        const struct hazard *misplaced = misplaced_at(&tracer, &site);
        /* A finding that a comment allows stands alone, or it would take other lines with it. */
        bool may_share = rule == &rule_missing_wait && !misplaced &&
                         !program_allows(program, hazard->statement, rule->name);
        struct cause *cause = may_share ? earlier_cause(&writer, &site) : NULL;
        if (cause) {
            note_further_use(&writer, cause, &site);
        } else {
            struct finding *finding = begin_finding(&writer, &site);
            g_ptr_array_add(findings, finding);
            if (describe_path && hazard->cause != NO_STATEMENT)
                describe_path(finding, hazard, context);
            if (misplaced) {
                finding_note_misplaced(finding, &tracer, misplaced->cause);
            } else {
                note_weak_wait(&writer, finding, hazard);
                finding_suggest_wait(finding, program, hazard->statement, &site.mend);
            }
            cause = g_memdup2(&(struct cause){finding, hazard->statement, .sites = 1}, sizeof *cause);
            g_ptr_array_add(causes, cause);
        }
        if (may_share)
            remember(&writer, cause, &site);
    }
    load_tracer_clear(&tracer);
}
