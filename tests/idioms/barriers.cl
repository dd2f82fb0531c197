/* Work-items of one workgroup that share data between barriers. */

IDIOM(tree_sum, NO_BARRIER, NO_STEP_BARRIER, OFF_BY_ONE)
{
    lds[t] = VALUE(t);
    UNLESS(NO_BARRIER, barrier());
    for (uint span = BLOCK / 2; span; span /= 2) {
        if (t < span + (fault == OFF_BY_ONE))
            lds[t] += lds[t + span];
        UNLESS(NO_STEP_BARRIER, barrier());
    }
    return lds[0] == SUM(BLOCK);
}

IDIOM(interleaved_sum, NO_STEP_BARRIER, NO_LAST_BARRIER)
{
    lds[t] = VALUE(t);
    for (uint span = 1; span < BLOCK; span *= 2) {
        UNLESS(NO_STEP_BARRIER, barrier());
        if (t % (2 * span) == 0)
            lds[t] += lds[t + span];
    }
    UNLESS(NO_LAST_BARRIER, barrier());
    return lds[0] == SUM(BLOCK);
}

IDIOM(shuffle_sum, NO_BARRIER, OFF_BY_ONE)
{
    uint sum = t;
    for (uint span = LANES / 2; span; span /= 2)
        sum += __builtin_amdgcn_ds_bpermute(4 * (t ^ span), sum);
    if (t % LANES == 0)
        cells[t / LANES] = sum;
    UNLESS(NO_BARRIER, barrier());
    sum = t % LANES < BLOCK / LANES + (fault == OFF_BY_ONE) ? cells[t % LANES] : 0;
    for (uint span = LANES / 2; span; span /= 2)
        sum += __builtin_amdgcn_ds_bpermute(4 * (t ^ span), sum);
    return sum == BLOCK * (BLOCK - 1) / 2;
}

IDIOM(two_reductions, NO_BARRIER)
{
    T total = 0;
    for (uint round = 0; round < 2; round++) {
        lds[t] = round ? VALUE(t) : 1;
        for (uint span = BLOCK / 2; span; span /= 2) {
            barrier();
            if (t < span)
                lds[t] += lds[t + span];
        }
        barrier();
        total += lds[0];
        UNLESS(NO_BARRIER, barrier());
    }
    return total == (T)(SUM(BLOCK) + BLOCK);
}

IDIOM(scan_in_place, NO_BARRIER, NO_STEP_BARRIER)
{
    lds[t] = VALUE(t);
    for (uint span = 1; span < BLOCK; span *= 2) {
        UNLESS(NO_STEP_BARRIER, barrier());
        T before = t >= span ? lds[t - span] : 0;
        UNLESS(NO_BARRIER, barrier());
        lds[t] += before;
    }
    return lds[t] == SUM(t + 1);
}

IDIOM(scan_in_two_buffers, NO_BARRIER, ONE_BUFFER)
{
    uint from = 0;
    lds[t] = VALUE(t);
    for (uint span = 1; span < BLOCK; span *= 2) {
        uint to = fault == ONE_BUFFER ? 0 : BLOCK - from;
        UNLESS(NO_BARRIER, barrier());
        lds[to + t] = lds[from + t] + (t >= span ? lds[from + t - span] : 0);
        from = to;
    }
    return lds[from + t] == SUM(t + 1);
}

IDIOM(scan_up_and_down, NO_STEP_BARRIER, NO_LAST_BARRIER)
{
    lds[t] = VALUE(t);
    for (uint span = 1; span < BLOCK; span *= 2) {
        barrier();
        uint right = 2 * span * (t + 1) - 1;
        if (right < BLOCK)
            lds[right] = span == BLOCK / 2 ? 0 : lds[right] + lds[right - span];
    }
    for (uint span = BLOCK / 2; span; span /= 2) {
        UNLESS(NO_STEP_BARRIER, barrier());
        uint right = 2 * span * (BLOCK - t) - 1;
        if (right < BLOCK) {
            T left = lds[right - span];
            lds[right - span] = lds[right];
            lds[right] += left;
        }
    }
    UNLESS(NO_LAST_BARRIER, barrier());
    return lds[t] == SUM(t);
}

IDIOM(transpose, NO_BARRIER, WRONG_PITCH)
{
    enum { ROWS = BLOCK / 16 };
    lds[t / 16 * 17 + t % 16] = VALUE(t);
    UNLESS(NO_BARRIER, barrier());
    return lds[t % ROWS * (fault == WRONG_PITCH ? 16 : 17) + t / ROWS] == VALUE(t % ROWS * 16 + t / ROWS);
}

IDIOM(stencil, NO_BARRIER, NO_HALO)
{
    lds[t + 1] = VALUE(t + 1);
    if (t < 2 - (fault == NO_HALO))
        lds[t * (BLOCK + 1)] = VALUE(t * (BLOCK + 1));
    UNLESS(NO_BARRIER, barrier());
    return (T)(lds[t] + lds[t + 2]) == (T)(2 * lds[t + 1]);
}

IDIOM(tiled_product, NO_BARRIER, NO_STEP_BARRIER)
{
    T sum = 0;
    for (uint tile = 0; tile < 3; tile++) {
        lds[t] = data[tile * BLOCK + t] + VALUE(tile);
        UNLESS(NO_BARRIER, barrier());
        for (uint k = 0; k < 4; k++)
            sum += lds[(t + 37 * k) % BLOCK];
        UNLESS(NO_STEP_BARRIER, barrier());
    }
    return sum == (T)(4 * SUM(3));
}

IDIOM(prefetched_tiles, ONE_BUFFER, NO_STEP_BARRIER)
{
    uint other = fault == ONE_BUFFER ? 0 : BLOCK;
    T sum = 0;
    lds[t] = VALUE(0);
    barrier();
    for (uint tile = 0; tile < 4; tile++) {
        T next = data[tile * BLOCK + t] + VALUE(tile + 1);
        sum += lds[tile % 2 * other + BLOCK - 1 - t];
        lds[(tile + 1) % 2 * other + t] = next;
        UNLESS(NO_STEP_BARRIER, barrier());
    }
    return sum == SUM(4);
}

IDIOM(bitonic_sort, NO_STEP_BARRIER)
{
    lds[t] = VALUE(t * 37 % BLOCK);
    barrier();
    for (uint size = 2; size <= BLOCK; size *= 2) {
        for (uint span = size / 2; span; span /= 2) {
            if ((t ^ span) > t) {
                T low = lds[t], high = lds[t ^ span];
                if ((low > high) == !(t & size)) {
                    lds[t] = high;
                    lds[t ^ span] = low;
                }
            }
            if (fault != NO_STEP_BARRIER || span == 1)
                barrier();
        }
    }
    return lds[t] == VALUE(t);
}

IDIOM(split_by_ballot, NO_BARRIER, NO_LAST_BARRIER)
{
    ulong votes = __builtin_amdgcn_ballot_w64(t % 4 == 1);
    if (t % LANES == 0)
        cells[t / LANES] = __builtin_popcountl(votes);
    UNLESS(NO_BARRIER, barrier());
    uint rank = __builtin_popcountl(votes & (1UL << t % LANES) - 1);
    for (uint wave = 0; wave < t / LANES; wave++)
        rank += cells[wave];
    lds[t % 4 == 1 ? rank : BLOCK / 4 + t - rank] = VALUE(t);
    UNLESS(NO_LAST_BARRIER, barrier());
    return t >= BLOCK / 4 || lds[t] == VALUE(4 * t + 1);
}

IDIOM(broadcast, NO_BARRIER, EVERY_WAVE_WRITES)
{
    if (fault == EVERY_WAVE_WRITES ? t % LANES == 0 : t == BLOCK - 1)
        lds[0] = VALUE(t) + data[g];
    UNLESS(NO_BARRIER, barrier());
    return lds[0] == VALUE(BLOCK - 1);
}

IDIOM(any_of, NO_BARRIER, NO_CLEAR, NO_LAST_BARRIER)
{
    if (t < 2 && fault != NO_CLEAR)
        cells[t] = 0;
    UNLESS(NO_BARRIER, barrier());
    if (t % 3 == 1)
        cells[flags[t]] = 1;
    UNLESS(NO_LAST_BARRIER, barrier());
    return cells[t % 2] == 1 - t % 2;
}

IDIOM(until_nothing_changes, NO_BARRIER)
{
    uint left = t % 5, rounds = 0;
    for (bool changed = true; changed && rounds < 8; rounds++) {
        if (t == 0)
            cells[0] = 0;
        barrier();
        if (left) {
            left--;
            cells[0] = 1;
        }
        barrier();
        changed = cells[0];
        UNLESS(NO_BARRIER, barrier());
    }
    return rounds == 5;
}

IDIOM(bytes_of_one_word, NO_BARRIER, WHOLE_WORD)
{
    local uchar *bytes = (local uchar *)cells;
    uint at = t % 32 * (BLOCK / 32) + t / 32;
    if (fault == WHOLE_WORD)
        cells[at / 4] = cells[at / 4] & ~(255 << at % 4 * 8) | at << at % 4 * 8;
    else
        bytes[at] = at;
    UNLESS(NO_BARRIER, barrier());
    return bytes[t] == t;
}

IDIOM(through_global_memory, NO_BARRIER, WGP_LDS_FENCE, SHARED_ROWS)
{
    global T *row = data + (fault == SHARED_ROWS ? g / 2 : g) * BLOCK;
    row[t] = VALUE(t + g);
    if (fault == WGP_LDS_FENCE) {
        fence(RELEASE, "workgroup", "local");
        __builtin_amdgcn_s_barrier();
        fence(ACQUIRE, "workgroup", "local");
    } else {
        UNLESS(NO_BARRIER, barrier());
    }
    return row[BLOCK - 1 - t] == VALUE(BLOCK - 1 - t + g);
}

IDIOM(private_table, OFF_BY_ONE)
{
    T table[40];
    uint count = flags[t] + 39;
    for (uint i = 0; i < count; i++)
        table[i] = VALUE(i + t);
    uint at = t % (count + (fault == OFF_BY_ONE));
    return table[at] == VALUE(at + t);
}

/* The copy carries padding and a field that nothing has set. */
IDIOM(padded_records, UNSET_FIELD)
{
    struct record {
        uchar tag;
        ushort spare;
        uint value;
    };
    local struct record *records = (local struct record *)cells;
    records[t].tag = t % 7;
    records[t].value = t;
    barrier();
    struct record copy = records[t ^ 64];
    barrier();
    records[t] = copy;
    barrier();
    copy = records[BLOCK - 1 - t];
    return (fault == UNSET_FIELD ? copy.spare : copy.tag) == copy.value % 7;
}

/* A part tile: the rest of LDS is loaded, and masked away. */
IDIOM(ragged_tile, NO_MASK)
{
    uint count = flags[0] + BLOCK - 5;
    if (t < count)
        lds[t] = VALUE(t);
    barrier();
    uint at = BLOCK - 1 - t;
    T loaded = lds[at];
    return (at < count || fault == NO_MASK ? loaded : VALUE(at)) == VALUE(at);
}
