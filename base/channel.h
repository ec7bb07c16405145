/* A bounded queue of pointers between two threads. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

enum { CHANNEL_CAPACITY = 64 };

struct channel {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void *items[CHANNEL_CAPACITY];
    unsigned first, count, limit;
    bool closed;
};

/* It holds up to `n` items, at most CHANNEL_CAPACITY. */
#define CHANNEL_OF(n) \
    ((struct channel){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .limit = (n)})

/* Waits for room. False, and the item stays the caller's, once the channel is closed. */
bool channel_send(struct channel *channel, void *item);
/* Waits for an item. NULL once the channel is closed and empty. */
void *channel_receive(struct channel *channel);
/* Either side may close it. */
void channel_close(struct channel *channel);
