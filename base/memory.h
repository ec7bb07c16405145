/* Allocation that cannot fail: without memory the process ends with status 2. Sizes that come
 * from a file must be checked against the bytes really present before they get here. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

/* A zeroed array; never NULL, even for a count of 0. Release it with free(). */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* From now on, freed memory is kept for reuse instead of going back to the system: for work that
 * frees and takes large blocks again and again, and would pay for their pages each time. */
void memory_keep_freed(void);

#define NEW(type) ((type *)memory_new(1, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)memory_new((count), sizeof(type)))
