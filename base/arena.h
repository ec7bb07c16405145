/* Many small allocations with one lifetime. A zeroed arena is empty; nothing in it moves. */
#pragma once

#include "base/str.h"

struct arena {
    struct arena_block *blocks;
    char *next;
    size_t room;
};

/* A zeroed array, aligned for any scalar. */
void *arena_new(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
/* A copy with a NUL after it, so its `ptr` is a C string too. */
struct str arena_copy(struct arena *arena, struct str s);
const char *arena_printf(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Releases everything; the arena can be used again. */
void arena_free(struct arena *arena);
