#include "isa/binary/relocation_list.h"

enum { MORE_BYTES = 0x80, DIGIT_BITS = 7 };
enum { HEADER_SHIFT_MASK = 3, HEADER_HAS_ADDENDS = 4, HEADER_FLAG_BITS = 3 };
enum { NEW_SYMBOL = 1, NEW_TYPE = 2, NEW_ADDEND = 4 };

static uint8_t take_byte(struct relocation_list *list)
{
    list->is_damaged |= list->rest.length == 0;
    if (list->is_damaged)
        return 0;
    list->rest.length--;
    return (uint8_t)*list->rest.start++;
}

static uint64_t take_leb128(struct relocation_list *list, bool is_signed)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
        uint8_t byte = take_byte(list);
        value |= (uint64_t)(byte & ~MORE_BYTES) << shift;
        bool is_negative = is_signed && (byte & MORE_BYTES / 2) && shift + DIGIT_BITS < 64;
        if (!(byte & MORE_BYTES))
            return is_negative ? value | UINT64_MAX << (shift + DIGIT_BITS) : value;
    }
    list->is_damaged = true;
    return 0;
}

struct relocation_list relocation_list_open(Elf_Scn *section, const GElf_Shdr *header)
{
    Elf_Data *data = elf_getdata(section, NULL);
    struct relocation_list list = {data, header->sh_type == SHT_RELA, !data};
    if (data && header->sh_type == SHT_LLVM_CREL) {
        list.is_compact = true;
        list.rest = (struct span){data->d_buf, data->d_buf ? data->d_size : 0};
        uint64_t first = take_leb128(&list, false);
        list.count = first >> HEADER_FLAG_BITS;
        list.has_addends = first & HEADER_HAS_ADDENDS;
        list.shift = first & HEADER_SHIFT_MASK;
    } else if (data) {
        list.count = data->d_size / (list.has_addends ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel));
    }
    return list;
}

/* The first number holds the step in the offset, above flags for the other members that change. */
static void step_compact(struct relocation_list *list)
{
    unsigned flag_bits = list->has_addends ? 3 : 2;
    uint8_t first = take_byte(list);
    uint64_t step = (first & ~MORE_BYTES) >> flag_bits;
    if (first & MORE_BYTES)
        step |= take_leb128(list, false) << (DIGIT_BITS - flag_bits);
    GElf_Rela *last = &list->last;
    uint32_t symbol = GELF_R_SYM(last->r_info) + (first & NEW_SYMBOL ? take_leb128(list, true) : 0);
    uint32_t type = GELF_R_TYPE(last->r_info) + (first & NEW_TYPE ? take_leb128(list, true) : 0);
    uint64_t addend =
        (uint64_t)last->r_addend + (list->has_addends && (first & NEW_ADDEND) ? take_leb128(list, true) : 0);
    *last = (GElf_Rela){last->r_offset + (step << list->shift), GELF_R_INFO(symbol, type), (int64_t)addend};
}

bool relocation_list_next(struct relocation_list *list, GElf_Rela *entry)
{
    if (list->is_damaged || list->next == list->count)
        return false;
    int index = (int)list->next++;
    GElf_Rel plain;
    if (list->is_compact)
        step_compact(list);
    else if (list->has_addends)
        list->is_damaged = !gelf_getrela(list->data, index, &list->last);
    else if (gelf_getrel(list->data, index, &plain))
        list->last = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    else
        list->is_damaged = true;
    *entry = list->last;
    return !list->is_damaged;
}
