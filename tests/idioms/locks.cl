/* Locks. One lane of a wave takes them, as the lanes of a wave cannot wait for each other. */

IDIOM(spin_lock, NO_ACQUIRE, NO_RELEASE, NARROW, EARLY_RELEASE)
{
    if (t % 64 == 0) {
        while (swap(flags + 64, 1, TAKE, REACH))
            ;
        if (fault == EARLY_RELEASE)
            store(flags + 64, 0, RELEASE, DEVICE);
        data[0] += 1;
        UNLESS(EARLY_RELEASE, store(flags + 64, 0, GIVE, REACH));
    }
    return !is_last_group() || data[0] == GRID * BLOCK / 64;
}

IDIOM(test_then_swap_lock, NO_ACQUIRE, NO_RELEASE, PLAIN_UPDATE)
{
    global uint *lock = flags + 64;
    if (t == 0) {
        do {
            while (load(lock, RELAXED, DEVICE))
                __builtin_amdgcn_s_sleep(1);
        } while (fault != PLAIN_UPDATE && compare_swap(lock, 0, 1, TAKE, DEVICE));
        if (fault == PLAIN_UPDATE) {
            store(lock, 1, RELAXED, DEVICE);
            fence(ACQUIRE, "agent");
        }
        data[0] += VALUE(g);
        swap(lock, 0, GIVE, DEVICE);
    }
    return !is_last_group() || data[0] == SUM(GRID);
}

IDIOM(fenced_lock, NO_ACQUIRE, NO_RELEASE, NARROW)
{
    if (t == 0) {
        while (compare_swap(flags + 64, 0, 1, RELAXED, DEVICE))
            ;
        if (fault == NARROW)
            fence(ACQUIRE, "workgroup");
        else
            UNLESS(NO_ACQUIRE, fence(ACQUIRE, "agent"));
        data[0] += VALUE(g);
        UNLESS(NO_RELEASE, fence(RELEASE, "agent"));
        swap(flags + 64, 0, RELAXED, DEVICE);
    }
    return !is_last_group() || data[0] == SUM(GRID);
}

IDIOM(ticket_lock, NO_ACQUIRE, NO_RELEASE, OFF_BY_ONE)
{
    global uint *next = flags + 64, *serving = flags + 128;
    if (t % 64 == 0) {
        uint ticket = add(next, 1, RELAXED, DEVICE);
        while (load(serving, TAKE, DEVICE) + (fault == OFF_BY_ONE) < ticket)
            ;
        data[0] += 1;
        add(serving, 1, GIVE, DEVICE);
    }
    return !is_last_group() || data[0] == GRID * BLOCK / 64;
}

IDIOM(queue_lock, NO_ACQUIRE, NO_RELEASE)
{
    global uint *tail = flags + 64, *done = flags + 128;
    if (t == 0) {
        uint before = swap(tail, g + 1, RELAXED, DEVICE);
        while (before && !load(&done[32 * before], TAKE, DEVICE))
            ;
        data[0] += VALUE(g);
        store(&done[32 * (g + 1)], 1, GIVE, DEVICE);
    }
    return !is_last_group() || data[0] == SUM(GRID);
}

IDIOM(lock_for_a_workgroup, NO_BARRIER, NO_LAST_BARRIER, NO_ACQUIRE)
{
    while (t == 0 && swap(flags + 64, 1, TAKE, DEVICE))
        ;
    UNLESS(NO_BARRIER, barrier());
    data[t] += VALUE(g);
    UNLESS(NO_LAST_BARRIER, barrier());
    if (t == 0)
        store(flags + 64, 0, RELEASE, DEVICE);
    return !is_last_group() || data[t] == SUM(GRID);
}

IDIOM(striped_locks, WRONG_LOCK)
{
    for (uint i = 0; t == 0 && i < 2; i++) {
        uint bucket = (g + i) % 2;
        global uint *lock = flags + 64 + 64 * (fault == WRONG_LOCK ? g % 2 : bucket);
        while (swap(lock, 1, ACQUIRE, DEVICE))
            ;
        data[bucket] += VALUE(g);
        store(lock, 0, RELEASE, DEVICE);
    }
    return !is_last_group() || data[t % 2] == SUM(GRID);
}

IDIOM(readers_and_writers, NO_LOCK, SHARED_WRITER)
{
    enum { WRITER = 1 << 16 };
    global uint *lock = flags + 64;
    bool writes = g % 2 == 0, alone = writes && fault != SHARED_WRITER, locks = writes || fault != NO_LOCK;
    if (t)
        return true;
    if (alone) {
        while (compare_swap(lock, 0, WRITER, ACQUIRE, DEVICE))
            ;
    } else if (locks) {
        for (uint seen = 0, was; (was = compare_swap(lock, seen, seen + 1, ACQUIRE, DEVICE)) != seen;)
            seen = was % WRITER;
    }
    T first = data[0], second = data[64];
    if (writes)
        data[0] = data[64] = first + 1;
    if (locks)
        subtract(lock, alone ? WRITER : 1, RELEASE, DEVICE);
    return first == second;
}

IDIOM(lds_lock, NO_LOCK, NO_CLEAR, EARLY_RELEASE)
{
    if (t == 0) {
        lds[0] = 0;
        UNLESS(NO_CLEAR, cells[0] = 0);
    }
    barrier();
    bool locks = t || fault != NO_LOCK;
    if (t % LANES == 0) {
        while (locks && swap(cells, 1, ACQUIRE, GROUP))
            ;
        if (fault == EARLY_RELEASE)
            store(cells, 0, RELEASE, GROUP);
        lds[0] += 1;
        if (locks && fault != EARLY_RELEASE)
            store(cells, 0, RELEASE, GROUP);
    }
    barrier();
    return lds[0] == BLOCK / LANES;
}

IDIOM(lds_turns, OFF_BY_ONE, WGP_NO_ACQUIRE)
{
    if (t == 0)
        cells[0] = 0;
    barrier();
    while (load(cells, fault == WGP_NO_ACQUIRE ? RELAXED : ACQUIRE, GROUP) + (fault == OFF_BY_ONE) < t / LANES)
        ;
    global T *mine = &data[g * 64 + t % LANES];
    T before = *mine;
    *mine = before + VALUE(t / LANES);
    fence(RELEASE, "workgroup");
    if (t % LANES == 0)
        add(cells, 1, RELAXED, GROUP);
    return before == SUM(t / LANES);
}

IDIOM(initialise_once, NO_ACQUIRE, NO_RELEASE)
{
    global uint *ready = flags + 64, *lock = flags + 128;
    if (t)
        return true;
    /* Later workgroups come late enough to take the fast path. */
    while (g && !load(ready, RELAXED, DEVICE))
        ;
    if (!load(ready, TAKE, DEVICE)) {
        while (swap(lock, 1, ACQUIRE, DEVICE))
            ;
        if (!load(ready, RELAXED, DEVICE)) {
            data[0] = VALUE(5);
            store(ready, 1, GIVE, DEVICE);
        }
        store(lock, 0, RELEASE, DEVICE);
    }
    return data[0] == VALUE(5);
}
