/* Workgroups that hand data on: flags, look-back and barriers for the whole grid. */

IDIOM(message, NO_ACQUIRE, NO_BARRIER, NO_LAST_BARRIER, NARROW)
{
    if (g == 0) {
        data[t] = VALUE(t);
        UNLESS(NO_BARRIER, barrier());
        if (t == 0)
            store(flags, 1, RELEASE, REACH);
        return true;
    }
    while (t == 0 && !load(flags, TAKE, DEVICE))
        ;
    UNLESS(NO_LAST_BARRIER, barrier());
    return data[t] == VALUE(t);
}

IDIOM(message_for_each_lane, NO_ACQUIRE, NO_RELEASE, WRONG_FLAG)
{
    if (g == 0) {
        data[t] = VALUE(t);
        store(&flags[t], 1, GIVE, DEVICE);
        return true;
    }
    while (!load(&flags[fault == WRONG_FLAG ? t % 32 : t], TAKE, DEVICE))
        ;
    return data[t] == VALUE(t);
}

IDIOM(lds_message, FLAG_FIRST, NO_BARRIER)
{
    if (t == 0)
        cells[0] = 0;
    UNLESS(NO_BARRIER, barrier());
    if (t == BLOCK - 1) {
        if (fault == FLAG_FIRST)
            store(cells, 1, RELEASE, GROUP);
        lds[0] = VALUE(g);
        UNLESS(FLAG_FIRST, store(cells, 1, RELEASE, GROUP));
    }
    if (t >= 32)
        return true;
    while (!load(cells, ACQUIRE, GROUP))
        ;
    return lds[0] == VALUE(g);
}

IDIOM(chained_scan, NO_ACQUIRE, NO_RELEASE, FLAG_FIRST)
{
    if (t == 0) {
        while (g && !load(&flags[g - 1], TAKE, DEVICE))
            ;
        T before = g ? data[g - 1] : 0;
        if (fault == FLAG_FIRST)
            store(&flags[g], 1, RELEASE, DEVICE);
        data[g] = before + VALUE(g);
        UNLESS(FLAG_FIRST, store(&flags[g], 1, GIVE, DEVICE));
        lds[0] = before;
    }
    barrier();
    return lds[0] == SUM(g);
}

IDIOM(look_back, NO_ACQUIRE, NO_RELEASE, NO_WAIT)
{
    enum { EMPTY, OWN_SUM, PREFIX };
    global T *sums = data, *prefixes = data + 64;
    if (t == 0) {
        sums[g] = VALUE(g);
        store(&flags[g], OWN_SUM, GIVE, DEVICE);
        T before = 0;
        for (uint other = g, state = EMPTY; other-- && state != PREFIX;) {
            while ((state = load(&flags[other], TAKE, DEVICE)) == EMPTY && fault != NO_WAIT)
                ;
            before += state == OWN_SUM ? sums[other] : prefixes[other];
        }
        prefixes[g] = before + VALUE(g);
        store(&flags[g], PREFIX, GIVE, DEVICE);
        lds[0] = before;
    }
    barrier();
    return lds[0] == SUM(g);
}

/* State and value share a word, so nothing has to be ordered. */
IDIOM(packed_look_back, NARROW)
{
    enum { OWN_SUM = 1, PREFIX };
    global ulong *states = (global ulong *)flags;
    if (t == 0) {
        store(&states[g], (ulong)OWN_SUM << 32 | g, RELAXED, REACH);
        uint before = 0;
        ulong state = 0;
        for (uint other = g; other-- && state >> 32 != PREFIX; before += (uint)state)
            while (!(state = load(&states[other], RELAXED, REACH)))
                ;
        store(&states[g], (ulong)PREFIX << 32 | before + g, RELAXED, REACH);
        cells[0] = before;
    }
    barrier();
    return cells[0] == g * (g - 1) / 2;
}

IDIOM(look_back_by_lanes, NO_ACQUIRE, NO_RELEASE)
{
    if (t == 0) {
        data[g] = VALUE(g);
        store(&flags[g], 1, GIVE, DEVICE);
    }
    /* Without it, the lanes that poll might run before the lane that stores. */
    barrier();
    if (t < g) {
        while (!load(&flags[t], TAKE, DEVICE))
            ;
        lds[t] = data[t];
    }
    barrier();
    T before = 0;
    for (uint other = 0; other < g; other++)
        before += lds[other];
    return before == SUM(g);
}

IDIOM(last_group_sums, NO_ACQUIRE, NO_RELEASE, NARROW, OFF_BY_ONE)
{
    if (t == 0) {
        data[g] = VALUE(g);
        cells[0] = add(flags, 1, TAKE_AND_GIVE, REACH);
    }
    barrier();
    return cells[0] != GRID - 1 - (fault == OFF_BY_ONE) || t >= GRID || data[t] == VALUE(t);
}

IDIOM(tree_of_groups, NO_ACQUIRE, NO_RELEASE)
{
    if (t)
        return true;
    T sum = VALUE(g);
    /* The second to reach a node takes both sums upwards. */
    for (uint node = GRID + g; node > 1; node /= 2) {
        data[node] = sum;
        if (!add(&flags[node / 2], 1, TAKE_AND_GIVE, DEVICE))
            return true;
        sum += data[node ^ 1];
    }
    return sum == SUM(GRID);
}

IDIOM(counting_grid_barrier, NO_ACQUIRE, NO_BARRIER, NO_LAST_BARRIER, ONE_BUFFER)
{
    bool right = true;
    for (uint round = 0; round < 3; round++) {
        global T *rows = data + (fault == ONE_BUFFER ? 0 : round % 2) * GRID * BLOCK;
        rows[g * BLOCK + t] = VALUE(g + round);
        UNLESS(NO_BARRIER, barrier());
        if (t == 0) {
            add(flags, 1, RELEASE, DEVICE);
            while (load(flags, TAKE, DEVICE) < (round + 1) * GRID)
                ;
        }
        UNLESS(NO_LAST_BARRIER, barrier());
        right &= rows[(g + 1) % GRID * BLOCK + t] == VALUE((g + 1) % GRID + round);
    }
    return right;
}

IDIOM(phased_grid_barrier, NO_ACQUIRE, NO_BARRIER)
{
    global uint *arrived = flags, *phase = flags + 64;
    bool right = true;
    for (uint round = 0; round < 4; round++) {
        if (round % 2 == 0)
            data[g * BLOCK + t] = VALUE(g + round);
        else
            right &= data[(g ^ 1) * BLOCK + t] == VALUE((g ^ 1) + round - 1);
        UNLESS(NO_BARRIER, barrier());
        if (t == 0 && add(arrived, 1, ACQ_REL, DEVICE) == GRID - 1) {
            store(arrived, 0, RELAXED, DEVICE);
            store(phase, round + 1, RELEASE, DEVICE);
        }
        while (t == 0 && load(phase, TAKE, DEVICE) == round)
            ;
        barrier();
    }
    return right;
}

/* As the parts of a split-K product add up. */
IDIOM(turnstile, NO_ACQUIRE, NO_BARRIER, NO_LAST_BARRIER)
{
    while (t == 0 && load(flags, TAKE, DEVICE) != g)
        ;
    UNLESS(NO_BARRIER, barrier());
    T before = data[t];
    data[t] = before + VALUE(g);
    UNLESS(NO_LAST_BARRIER, barrier());
    if (t == 0)
        store(flags, g + 1, RELEASE, DEVICE);
    return before == SUM(g);
}

/* Each step needs the same step of the workgroup before, as in a triangular solve. */
IDIOM(diagonal_front, OFF_BY_ONE, NO_ACQUIRE)
{
    bool right = true;
    for (uint step = 0; step < 3; step++) {
        while (g && t == 0 && load(&flags[64 * (g - 1)], TAKE, DEVICE) + (fault == OFF_BY_ONE) <= step)
            ;
        barrier();
        T before = g ? data[((g - 1) * 3 + step) * BLOCK + t] : 0;
        data[(g * 3 + step) * BLOCK + t] = before + VALUE(g);
        right &= before == SUM(g);
        barrier();
        if (t == 0)
            store(&flags[64 * g], step + 1, RELEASE, DEVICE);
    }
    return right;
}
