/* Counters, histograms and hash tables. */

IDIOM(lds_histogram, NO_CLEAR, NO_BARRIER, NO_LAST_BARRIER, PLAIN_UPDATE)
{
    if (t < 16 && fault != NO_CLEAR)
        cells[t] = 0;
    UNLESS(NO_BARRIER, barrier());
    if (fault == PLAIN_UPDATE)
        cells[t * 5 % 16]++;
    else
        add(&cells[t * 5 % 16], 1, RELAXED, GROUP);
    UNLESS(NO_LAST_BARRIER, barrier());
    return cells[t % 16] == BLOCK / 16;
}

IDIOM(global_histogram, PLAIN_UPDATE, NARROW, EARLY_READ)
{
    global uint *bins = flags + 64;
    if (fault == PLAIN_UPDATE)
        bins[t * 5 % 64]++;
    else
        add(&bins[t * 5 % 64], 1, RELAXED, REACH);
    return !(fault == EARLY_READ || is_last_group()) || bins[t % 64] == GRID * BLOCK / 64;
}

/* Each wave has counters to itself, so the lanes only collide with each other. */
IDIOM(wave_histograms, PLAIN_UPDATE)
{
    cells[t] = 0;
    barrier();
    local uint *bin = &cells[t / LANES * LANES + t % 4];
    if (fault == PLAIN_UPDATE)
        ++*bin;
    else
        add(bin, 1, RELAXED, GROUP);
    barrier();
    return *bin == LANES / 4;
}

IDIOM(lds_compaction, NO_CLEAR, READ_THEN_ADD, NO_LAST_BARRIER)
{
    if (t == 0 && fault != NO_CLEAR)
        cells[0] = 0;
    barrier();
    if (t % 32 == 3) {
        uint seen = fault == READ_THEN_ADD ? cells[0] : 0, slot = add(cells, 1, RELAXED, GROUP);
        lds[(fault == READ_THEN_ADD ? seen : slot) % BLOCK] = VALUE(t);
    }
    UNLESS(NO_LAST_BARRIER, barrier());
    return t >= cells[0] || (uint)lds[t] % 32 == (3 * STEP + BASE) % 32;
}

IDIOM(global_append, READ_THEN_ADD, NARROW)
{
    if (t % 64 == 0) {
        uint seen = fault == READ_THEN_ADD ? flags[64] : 0, slot = add(flags + 64, 1, RELAXED, REACH);
        data[fault == READ_THEN_ADD ? seen : slot] = VALUE(g + 1);
    }
    return !is_last_group() || t >= GRID * BLOCK / 64 || data[t] != 0;
}

IDIOM(wave_allocator, TOO_LITTLE)
{
    uint first = 0;
    if (t % LANES == 0)
        first = add(flags + 64, LANES - (fault == TOO_LITTLE), RELAXED, DEVICE);
    data[__builtin_amdgcn_readfirstlane(first) + t % LANES] = VALUE(t + 1);
    return !is_last_group() || data[t * GRID] != 0;
}

IDIOM(index_of_maximum, NO_BARRIER, NO_LAST_BARRIER, TIES)
{
    uint key = fault == TIES ? t % 64 : t * 37 % BLOCK;
    if (t == 0)
        cells[0] = 0;
    barrier();
    raise(cells, key, RELAXED, GROUP);
    UNLESS(NO_BARRIER, barrier());
    if (cells[0] == key)
        cells[1] = t;
    UNLESS(NO_LAST_BARRIER, barrier());
    return cells[1] * 37 % BLOCK == BLOCK - 1;
}

IDIOM(float_sum_by_swapping, PLAIN_UPDATE, NARROW)
{
    global uint *sum = flags + 64;
    if (t % 64 == 0 && fault == PLAIN_UPDATE) {
        *sum = __builtin_astype(__builtin_astype(*sum, float) + 2, uint);
    } else if (t % 64 == 0) {
        for (uint seen = *sum, assumed = ~seen; seen != assumed;) {
            assumed = seen;
            uint next = __builtin_astype(__builtin_astype(assumed, float) + 2, uint);
            seen = compare_swap(sum, assumed, next, RELAXED, REACH);
        }
    }
    return !is_last_group() || __builtin_astype(*sum, float) == GRID * BLOCK / 32;
}

IDIOM(wide_maximum_by_swapping, PLAIN_UPDATE)
{
    global ulong *best = (global ulong *)(flags + 64);
    ulong mine = (ulong)(g * BLOCK + t) << 32 | 7;
    if (t % 16 == 15 && fault == PLAIN_UPDATE) {
        if (*best < mine)
            *best = mine;
    } else if (t % 16 == 15) {
        ulong seen = load(best, RELAXED, DEVICE);
        while (seen < mine && !__scoped_atomic_compare_exchange_n(best, &seen, mine, 1, RELAXED, RELAXED, DEVICE))
            ;
    }
    return !is_last_group() || *best >> 32 == GRID * BLOCK - 1;
}

IDIOM(lds_hash_set, NO_CLEAR, PLAIN_UPDATE, NO_BARRIER)
{
    if (fault != NO_CLEAR)
        cells[t] = 0;
    UNLESS(NO_BARRIER, barrier());
    uint key = t * 7 % 50 + 1, slot = key * key % BLOCK;
    for (uint tries = 0; tries < BLOCK; tries++, slot = (slot + 1) % BLOCK) {
        uint held = fault == PLAIN_UPDATE ? cells[slot] : compare_swap(&cells[slot], 0, key, RELAXED, GROUP);
        if (fault == PLAIN_UPDATE && !held)
            cells[slot] = key;
        if (!held || held == key)
            break;
    }
    barrier();
    return cells[slot] == key;
}

IDIOM(global_hash_counts, PLAIN_UPDATE, NARROW, EARLY_READ)
{
    global uint *keys = flags + 64, *counts = keys + 64;
    uint key = t % 32 + 1, slot = key * key % 64;
    for (uint held; (held = compare_swap(&keys[slot], 0, key, RELAXED, REACH)) && held != key;)
        slot = (slot + 1) % 64;
    if (fault == PLAIN_UPDATE)
        counts[slot]++;
    else
        add(&counts[slot], 1, RELAXED, DEVICE);
    return !(fault == EARLY_READ || is_last_group()) || counts[slot] == GRID * BLOCK / 32;
}

/* Whoever claims a key fills in its value, and the others wait for that. */
IDIOM(memo_table, NO_ACQUIRE, NO_RELEASE, NO_WAIT)
{
    if (t % LANES)
        return true;
    uint key = t / LANES % 2;
    global uint *state = flags + 64 + 64 * key;
    if (compare_swap(state, 0, 1, RELAXED, DEVICE) == 0) {
        data[64 * key] = VALUE(key);
        store(state, 2, GIVE, DEVICE);
        return true;
    }
    while (fault != NO_WAIT && load(state, TAKE, DEVICE) != 2)
        ;
    return data[64 * key] == VALUE(key);
}

IDIOM(chained_buckets, PLAIN_UPDATE, EARLY_READ)
{
    global uint *heads = flags + 64, *links = flags + 128;
    if (t % 16 == 0) {
        uint node = (g * BLOCK + t) / 16 + 1;
        global uint *head = &heads[node % 4];
        links[node] = fault == PLAIN_UPDATE ? *head : swap(head, node, RELAXED, DEVICE);
        if (fault == PLAIN_UPDATE)
            *head = node;
    }
    if (!(fault == EARLY_READ || is_last_group()) || t >= 4)
        return true;
    uint length = 0;
    for (uint node = heads[t]; node && length < BLOCK; node = links[node])
        length++;
    return length == GRID * BLOCK / 64;
}

IDIOM(bit_set, PLAIN_UPDATE, NARROW)
{
    global uint *word = flags + 64 + t;
    if (fault == PLAIN_UPDATE)
        *word |= 1 << g;
    else
        set_bits(word, 1 << g, RELAXED, REACH);
    return !is_last_group() || *word == (1 << GRID) - 1;
}

IDIOM(visited_marks, OWN_VALUES)
{
    data[t * 7 % 16] = fault == OWN_VALUES ? VALUE(g) : 1;
    return !is_last_group() || data[t % 16] == 1;
}

IDIOM(first_visitor, PLAIN_UPDATE)
{
    global uint *mark = flags + 64 + t % 64;
    bool first = fault == PLAIN_UPDATE ? !*mark : !swap(mark, 1, RELAXED, DEVICE);
    if (first && fault == PLAIN_UPDATE)
        *mark = 1;
    if (first)
        data[t % 64] = VALUE(g * BLOCK + t + 1);
    return !is_last_group() || data[t % 64] != 0;
}

/* The last user overwrites what all have read. */
IDIOM(reference_count, EARLY_RELEASE)
{
    uint users = t == 0 && fault == EARLY_RELEASE ? add(flags, 1, ACQ_REL, DEVICE) : 0;
    T seen = data[t];
    barrier();
    if (t == 0 && fault != EARLY_RELEASE)
        users = add(flags, 1, ACQ_REL, DEVICE);
    if (users == GRID - 1)
        data[0] = VALUE(1);
    return seen == 0;
}
