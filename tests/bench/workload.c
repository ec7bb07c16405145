/* A program to record with perf: a dozen functions that compute, branch and wait for memory.
 * usage: workload FACTOR, by which the work of `planted` is multiplied. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { TABLE_SIZE = 1 << 20, ROUNDS = 50, UNIT = 40000 };

static uint32_t table[TABLE_SIZE];

#if __has_attribute(noipa)
#define KEPT_APART noipa
#else
#define KEPT_APART noinline
#endif

#define WORKER(name, step)                                                       \
    __attribute__((KEPT_APART)) static uint64_t name(uint64_t state, long count) \
    {                                                                            \
        for (long i = 0; i < count; i++)                                         \
            state = (step);                                                      \
        return state;                                                            \
    }

WORKER(planted, state * 6364136223846793005U + (state >> 29))
WORKER(multiply, state * 2862933555777941757U + (state >> 31))
WORKER(shift, (state << 13 ^ state >> 7) + (uint64_t)i)
WORKER(divide, state / (uint64_t)(i % 61 + 3) + state * 7 + 1)
WORKER(look_up, state * 31 + table[state % TABLE_SIZE] + 1)
WORKER(scan, state + table[i % TABLE_SIZE] * (uint64_t)i)
WORKER(store, (table[i * 17 % TABLE_SIZE] = (uint32_t)state) + state * 3 + 1)
WORKER(collatz, state & 1 ? 3 * state + 1 + (uint64_t)i : state / 2 + 1)
WORKER(count_bits, state * 5 + (uint64_t)__builtin_popcountll(state))
WORKER(rotate, (state << 5 | state >> 59) * 9 + 1)

int main(int argc, char **argv)
{
    double factor = argc > 1 ? strtod(argv[1], NULL) : 1;
    uint64_t state = 1;
    for (int round = 0; round < ROUNDS; round++) {
        state = planted(state, (long)(factor * 20 * UNIT));
        state = multiply(state, 20L * UNIT);
        state = shift(state, 20L * UNIT);
        state = divide(state, 3L * UNIT);
        state = look_up(state, UNIT);
        state = scan(state, 10L * UNIT);
        state = store(state, 4L * UNIT);
        state = collatz(state, 4L * UNIT);
        state = count_bits(state, 3L * UNIT);
        state = rotate(state, 6L * UNIT);
    }
    printf("%llu\n", (unsigned long long)state);
    return 0;
}
