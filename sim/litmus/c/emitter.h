/* Writes one thread's assembly. It hands out registers, and waits for a result only where it is first used,
 * as a compiler would. */
#pragma once

#include "sim/litmus/frame/scanner.h"
#include "sim/litmus/test.h"
#include "sim/lower/replacements.h"

/* v0 stays zero, for addresses. */
enum { FIRST_VGPR = 1, VGPR_LIMIT = 256 };

/* The results that have not been waited for. */
struct pending_results {
    struct {
        bool is_pending;
        uint8_t counter; /* enum counter */
        uint8_t age;     /* At least this many younger operations are on it. */
    } vgprs[VGPR_LIMIT];
};

struct emitter {
    struct scanner *scanner;
    struct lowering lowering;
    GString *code;
    unsigned vgpr_end, label_count;
    struct {
        uint8_t vgpr, count;
        bool is_in_use;
    } temporaries[VGPR_LIMIT];
    unsigned temporary_count;
    struct pending_results pending;
    const GArray *replacements; /* Of LLVM's sequences; may be NULL. */
    uint64_t replaced;          /* A bit for each that has been used. */
    /* If not NULL, the code is for the language's own model: it has bare accesses and no waits but one for
     * each fence, and each of these and each half of a barrier gets a struct source_mark here. */
    GArray *marks;
    const char *position; /* Of the statement that is being compiled. */
};

/* A register, a pair of them, or a constant. */
struct c_value {
    unsigned vgpr; /* 0 for a constant. */
    int64_t constant;
    bool is_wide;
};

struct value_text {
    char text[16];
};

static inline struct c_value value_half(struct c_value value, unsigned half)
{
    return (struct c_value){value.vgpr ? value.vgpr + half : 0, (int32_t)(value.constant >> (32 * half))};
}

/* The first of `count` registers that nothing has used. */
unsigned emitter_new_vgprs(struct emitter *emitter, unsigned count);
/* The same, for registers that are free until emitter_release. */
unsigned emitter_temporaries(struct emitter *emitter, unsigned count);
void emitter_release(struct emitter *emitter);

static inline struct c_value emitter_temporary(struct emitter *emitter, bool is_wide)
{
    return (struct c_value){emitter_temporaries(emitter, 1 + is_wide), .is_wide = is_wide};
}

G_GNUC_PRINTF(2, 3) void emit(struct emitter *emitter, const char *format, ...);
/* The operand's spelling, after any wait that reading or writing it needs. */
struct value_text emit_use(struct emitter *emitter, struct c_value value);
void emit_move(struct emitter *emitter, struct c_value to, struct c_value value);
/* The registers that hold `value`, which for a constant are temporaries. */
struct c_value emit_in_vgprs(struct emitter *emitter, struct c_value value);

/* `text` is the access with its operands, and `result` its destination, if it has one. */
void emit_access(struct emitter *emitter, const struct source_access *access, const char *text,
                 struct c_value result);
void emit_fence(struct emitter *emitter, struct fence fence);
void emit_barrier(struct emitter *emitter, struct fence fence);

/* A place that one branch goes forward to. */
struct forward_label {
    unsigned number;
    struct pending_results pending;
};

struct forward_label emit_forward_branch(struct emitter *emitter, const char *mnemonic);
/* Ends the code that `otherwise` skips, and returns the label for the end of what follows. */
struct forward_label emit_else(struct emitter *emitter, const struct forward_label *otherwise);
void emit_forward_label(struct emitter *emitter, const struct forward_label *label);

/* Labels that any number of branches go to, in either direction. No result is pending at one. */
void emit_loop_label(struct emitter *emitter, unsigned number);
void emit_loop_branch(struct emitter *emitter, const char *mnemonic, unsigned number);
