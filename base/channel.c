#include "base/channel.h"

bool channel_send(struct channel *channel, void *item)
{
    pthread_mutex_lock(&channel->lock);
    while (!channel->closed && channel->count == channel->limit)
        pthread_cond_wait(&channel->changed, &channel->lock);
    bool sent = !channel->closed;
    if (sent)
        channel->items[(channel->first + channel->count++) % CHANNEL_CAPACITY] = item;
    pthread_mutex_unlock(&channel->lock);
    pthread_cond_broadcast(&channel->changed);
    return sent;
}

void *channel_receive(struct channel *channel)
{
    void *item = NULL;
    pthread_mutex_lock(&channel->lock);
    while (!channel->closed && !channel->count)
        pthread_cond_wait(&channel->changed, &channel->lock);
    if (channel->count) {
        item = channel->items[channel->first];
        channel->first = (channel->first + 1) % CHANNEL_CAPACITY;
        channel->count--;
    }
    pthread_mutex_unlock(&channel->lock);
    pthread_cond_broadcast(&channel->changed);
    return item;
}

void channel_close(struct channel *channel)
{
    pthread_mutex_lock(&channel->lock);
    channel->closed = true;
    pthread_mutex_unlock(&channel->lock);
    pthread_cond_broadcast(&channel->changed);
}
