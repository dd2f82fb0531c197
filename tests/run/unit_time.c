#include "sim/run/machine/counters.h"
#include "sim/run/machine/events.h"
#include "sim/run/machine/port.h"
#include "tests/support/unit.h"

TEST(events_come_out_in_order_of_time)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct event_queue queue = {0};
    uint64_t now = 0, sum = 0;
    for (unsigned i = 0; i < 3000 || queue.count > 0; i++) {
        if (i < 3000 && (queue.count == 0 || g_rand_int_range(random, 0, 3) > 0)) {
            uint64_t cycle = now + g_rand_int_range(random, 0, 50);
            event_queue_push(&queue, cycle, NULL);
            sum += cycle;
            continue;
        }
        uint64_t next = event_queue_pop(&queue).cycle;
        ck_assert_uint_ge(next, now);
        sum -= now = next;
    }
    ck_assert_uint_eq(sum, 0);
    event_queue_clear(&queue);
}

TEST(a_late_booking_takes_an_earlier_gap)
{
    struct port port = {0};
    ck_assert_uint_eq(port_take(&port, 100, 4), 100);
    ck_assert_uint_eq(port_take(&port, 90, 1), 90);
    ck_assert_uint_eq(port_take(&port, 101, 1), 104);
}

TEST(a_backlog_may_outgrow_the_window_of_a_port)
{
    struct port port = {0};
    for (unsigned i = 0; i < 1000; i++)
        ck_assert_uint_eq(port_take(&port, 5, 3), 5 + 3 * i);
}

TEST(ordered_operations_leave_a_counter_in_order)
{
    struct counter_queue queue = {0};
    ck_assert_uint_eq(counter_add(&queue, (struct counted){.done = 600, .tick = 1, .weight = 1}, true), 600);
    ck_assert_uint_eq(counter_add(&queue, (struct counted){.done = 70, .tick = 2, .weight = 1}, true), 600);
    ck_assert_uint_eq(counter_gate(&queue, 1)->tick, 1);
    counter_retire(&queue, 1);
    ck_assert_ptr_null(counter_gate(&queue, 1));
    g_free(queue.items);
}

TEST(unordered_operations_overtake)
{
    struct counter_queue queue = {0};
    counter_add(&queue, (struct counted){.done = 600, .tick = 1, .weight = 1}, false);
    counter_add(&queue, (struct counted){.done = 40, .tick = 2, .weight = 2}, false);
    ck_assert_uint_eq(counter_value(&queue, 39), 3);
    ck_assert_uint_eq(counter_gate(&queue, 1)->tick, 2);
    ck_assert_uint_eq(counter_gate(&queue, 0)->done, 600);
    g_free(queue.items);
}

TEST(a_port_gives_the_first_free_cycles)
{
    enum { CYCLES = PORT_WORDS * 64 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    struct port port = {0};
    bool taken[CYCLES] = {0};
    for (unsigned i = 0; i < 300; i++) {
        unsigned from = g_rand_int_range(random, 0, 500), count = g_rand_int_range(random, 1, 6), end = from;
        for (unsigned left = count; left > 0; taken[end++] = true)
            left -= !taken[end];
        ck_assert_uint_eq(port_take(&port, from, count), end - count);
    }
}
