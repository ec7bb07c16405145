#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"

enum { BLOCK_BYTES = 64 << 10, ALIGNMENT = 8 };

struct arena_block {
    struct arena_block *next;
    _Alignas(ALIGNMENT) char bytes[];
};

static char *add_block(struct arena *arena, size_t size)
{
    struct arena_block *block =
        memory_new(1, size <= SIZE_MAX / 2 ? sizeof *block + size : SIZE_MAX);
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *arena_new(struct arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        bytes = SIZE_MAX;
    if (bytes > BLOCK_BYTES / 4)
        return add_block(arena, bytes);
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->next || bytes > arena->room) {
        arena->next = add_block(arena, BLOCK_BYTES);
        arena->room = BLOCK_BYTES;
    }
    arena->next += bytes;
    arena->room -= bytes;
    return arena->next - bytes;
}

struct str arena_copy(struct arena *arena, struct str s)
{
    char *copy = arena_new(arena, s.len + 1, 1);
    if (s.len)
        memcpy(copy, s.ptr, s.len);
    return (struct str){copy, s.len};
}

const char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int len = vsnprintf(NULL, 0, format, args);
    va_end(args);
    size_t size = len > 0 ? (size_t)len + 1 : 1;
    char *text = arena_new(arena, size, 1);
    va_start(args, format);
    vsnprintf(text, size, format, args);
    va_end(args);
    return text;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    *arena = (struct arena){0};
}
