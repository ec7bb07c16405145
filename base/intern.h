/* Gives each distinct run of bytes a dense id, counting from 1. A zeroed set is empty. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"

struct intern {
    struct intern_slot *slots;
    size_t mask;
    VEC(struct str) keys; /* items[id - 1]; NUL-terminated, 8-byte aligned, and they never move */
    struct arena arena;
};

/* The bytes of a variable, as a key. Its type must have no padding. */
#define INTERN_KEY(variable) ((struct str){(const char *)&(variable), sizeof(variable)})

uint64_t intern_hash(struct str key);
/* `added`, which may be NULL, tells whether the key was new. */
uint32_t intern_add(struct intern *set, struct str key, bool *added);
/* The same, for a caller that has computed intern_hash() already, perhaps on another thread. */
uint32_t intern_add_hashed(struct intern *set, struct str key, uint64_t hash, bool *added);
/* 0 if the key is absent. */
uint32_t intern_find(const struct intern *set, struct str key);
void intern_free(struct intern *set);

static inline struct str intern_key(const struct intern *set, uint32_t id)
{
    return set->keys.items[id - 1];
}

static inline uint32_t intern_count(const struct intern *set)
{
    return (uint32_t)set->keys.len;
}
