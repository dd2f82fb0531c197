/* Writes one thread's assembly. It hands out registers, and waits for a result only where it is first used,
 * as a compiler would. */
#pragma once

#include "sim/litmus/frame/scanner.h"
#include "sim/lower/lower.h"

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
    uint8_t temporaries[VGPR_LIMIT];
    unsigned temporary_count, temporaries_in_use;
    struct pending_results pending;
};

/* A register, or a constant. */
struct c_value {
    unsigned vgpr; /* 0 for a constant. */
    int32_t constant;
};

struct value_text {
    char text[16];
};

/* A register that nothing has used. Successive calls give neighbours. */
unsigned emitter_new_vgpr(struct emitter *emitter);
/* One that is free until `temporaries_in_use` is set back to 0. */
unsigned emitter_temporary(struct emitter *emitter);

G_GNUC_PRINTF(2, 3) void emit(struct emitter *emitter, const char *format, ...);
/* The operand's spelling, after any wait that reading or writing it needs. */
struct value_text emit_use(struct emitter *emitter, struct c_value value);
void emit_move(struct emitter *emitter, unsigned vgpr, struct c_value value);
/* The register that holds `value`, which for a constant is a temporary. */
unsigned emit_in_vgpr(struct emitter *emitter, struct c_value value);

/* `text` is the access with its operands, and `result` its destination, or 0. */
void emit_access(struct emitter *emitter, const struct source_access *access, const char *text,
                 unsigned result);
void emit_fence(struct emitter *emitter, struct fence fence);

/* A place that one branch goes forward to. */
struct forward_label {
    unsigned number;
    struct pending_results pending;
};

struct forward_label emit_forward_branch(struct emitter *emitter, const char *mnemonic);
void emit_forward_label(struct emitter *emitter, const struct forward_label *label);

/* Labels that any number of branches go to, in either direction. No result is pending at one. */
void emit_loop_label(struct emitter *emitter, unsigned number);
void emit_loop_branch(struct emitter *emitter, const char *mnemonic, unsigned number);
