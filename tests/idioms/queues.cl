/* Work queues, rings and stacks. */

IDIOM(tile_counter, NO_BARRIER, NO_LAST_BARRIER, READ_THEN_ADD)
{
    for (uint round = 0; round <= 2 * GRID; round++) {
        if (t == 0) {
            uint seen = fault == READ_THEN_ADD ? flags[64] : 0, taken = add(flags + 64, 1, RELAXED, DEVICE);
            cells[0] = fault == READ_THEN_ADD ? seen : taken;
        }
        UNLESS(NO_BARRIER, barrier());
        uint tile = cells[0];
        UNLESS(NO_LAST_BARRIER, barrier());
        if (tile >= 2 * GRID)
            break;
        data[tile * BLOCK + t] += VALUE(tile);
    }
    return !is_last_group() || data[t % (2 * GRID) * BLOCK + t] == VALUE(t % (2 * GRID));
}

IDIOM(work_stealing, NARROW, OFF_BY_ONE)
{
    for (uint i = 0; t % 64 == 0 && i < GRID; i++) {
        uint victim = (g + i) % GRID;
        for (uint item; (item = add(&flags[64 + 32 * victim], 1, RELAXED, REACH)) < 4 + (fault == OFF_BY_ONE);)
            data[4 * victim + item] += VALUE(victim);
    }
    return !is_last_group() || t >= 4 * GRID || data[t] == VALUE(t / 4);
}

IDIOM(ring, NO_ACQUIRE, NO_RELEASE, NO_WAIT)
{
    global uint *written = flags + g / 2 * 128, *taken = written + 64;
    global T *slots = data + g / 2 * 64;
    bool right = true;
    for (uint i = 0; t == 0 && i < 6; i++) {
        if (g % 2 == 0) {
            while (fault != NO_WAIT && i - load(taken, ACQUIRE, DEVICE) >= 2)
                ;
            slots[i % 2] = VALUE(i);
            store(written, i + 1, GIVE, DEVICE);
        } else {
            while (load(written, TAKE, DEVICE) <= i)
                ;
            right &= slots[i % 2] == VALUE(i);
            store(taken, i + 1, RELEASE, DEVICE);
        }
    }
    return right;
}

IDIOM(lds_ring, NO_WAIT, EARLY_RELEASE)
{
    local uint *written = cells, *taken = cells + 1;
    if (t < 2)
        cells[t] = 0;
    barrier();
    bool right = true;
    for (uint i = 0; i < 6; i++) {
        local T *slot = &lds[i % 2 * 64 + t % LANES];
        if (t / LANES == 0) {
            while (fault != NO_WAIT && i - load(taken, ACQUIRE, GROUP) >= 2)
                ;
            *slot = VALUE(i);
            store(written, i + 1, RELEASE, GROUP);
        } else if (t / LANES == 1) {
            while (load(written, ACQUIRE, GROUP) <= i)
                ;
            if (fault == EARLY_RELEASE)
                store(taken, i + 1, RELEASE, GROUP);
            right &= *slot == VALUE(i);
            UNLESS(EARLY_RELEASE, store(taken, i + 1, RELEASE, GROUP));
        }
    }
    return right;
}

IDIOM(queue_of_slots, NO_ACQUIRE, NO_RELEASE, TRUSTS_THE_TAIL)
{
    global uint *tail = flags, *head = flags + 64, *ready = flags + 128;
    if (t % LANES)
        return true;
    uint slot = add(tail, 1, RELAXED, DEVICE);
    data[slot] = VALUE(slot);
    store(&ready[slot], 1, GIVE, DEVICE);
    slot = add(head, 1, RELAXED, DEVICE) ^ 1;
    while (fault == TRUSTS_THE_TAIL ? load(tail, ACQUIRE, DEVICE) <= slot : !load(&ready[slot], TAKE, DEVICE))
        ;
    return data[slot] == VALUE(slot);
}

IDIOM(lock_free_stack, NO_ACQUIRE, NO_RELEASE)
{
    global uint *top = flags, *links = flags + 64;
    if (t)
        return true;
    uint node = g + 1, below = load(top, RELAXED, DEVICE);
    data[node] = VALUE(node);
    do
        links[node] = below;
    while (!__scoped_atomic_compare_exchange_n(top, &below, node, 0, TAKE_AND_GIVE, RELAXED, DEVICE));
    bool right = true;
    for (uint depth = 0; below && depth < GRID; depth++, below = links[below])
        right &= data[below] == VALUE(below);
    return right;
}

IDIOM(search_by_levels, NO_BARRIER, NO_LAST_BARRIER)
{
    /* The frontier is a queue in LDS, and the graph a binary tree. */
    local uint *end = cells + BLOCK;
    if (t == 0)
        cells[0] = *end = 1;
    barrier();
    uint first = 0;
    for (uint level = 1; level < BLOCK; level *= 2) {
        uint last = *end;
        UNLESS(NO_BARRIER, barrier());
        uint mine = first + BLOCK - 1 - t;
        if (mine < last && cells[mine % BLOCK] < BLOCK / 2) {
            uint at = add(end, 2, RELAXED, GROUP) % (BLOCK - 1);
            cells[at] = 2 * cells[mine];
            cells[at + 1] = 2 * cells[mine] + 1;
        }
        first = last;
        UNLESS(NO_LAST_BARRIER, barrier());
    }
    return first == BLOCK - 1;
}
