#include "base/intern.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct intern_slot {
    uint32_t hash, id;
};

uint64_t intern_hash(struct str key)
{
    return XXH3_64bits(key.len ? key.ptr : "", key.len);
}

static struct intern_slot *probe(const struct intern *set, struct str key, uint32_t hash)
{
    for (size_t i = hash & set->mask;; i = (i + 1) & set->mask) {
        struct intern_slot *slot = &set->slots[i];
        if (!slot->id || (slot->hash == hash && str_equal(intern_key(set, slot->id), key)))
            return slot;
    }
}

static void grow(struct intern *set)
{
    size_t old_count = set->slots ? set->mask + 1 : 0;
    size_t mask = old_count ? old_count * 2 - 1 : 15;
    struct intern_slot *slots = NEW_ARRAY(struct intern_slot, mask + 1);
    for (size_t old = 0; old < old_count; old++) {
        if (!set->slots[old].id)
            continue;
        size_t i = set->slots[old].hash & mask;
        while (slots[i].id)
            i = (i + 1) & mask;
        slots[i] = set->slots[old];
    }
    free(set->slots);
    set->slots = slots;
    set->mask = mask;
}

uint32_t intern_add_hashed(struct intern *set, struct str key, uint64_t hash, bool *added)
{
    if (set->keys.len * 2 >= set->mask)
        grow(set);
    struct intern_slot *slot = probe(set, key, (uint32_t)hash);
    if (added)
        *added = !slot->id;
    if (!slot->id) {
        VEC_PUSH(&set->keys, arena_copy(&set->arena, key));
        *slot = (struct intern_slot){(uint32_t)hash, intern_count(set)};
    }
    return slot->id;
}

uint32_t intern_add(struct intern *set, struct str key, bool *added)
{
    return intern_add_hashed(set, key, intern_hash(key), added);
}

uint32_t intern_find(const struct intern *set, struct str key)
{
    return set->slots ? probe(set, key, (uint32_t)intern_hash(key))->id : 0;
}

void intern_free(struct intern *set)
{
    free(set->slots);
    VEC_FREE(&set->keys);
    arena_free(&set->arena);
    *set = (struct intern){0};
}
