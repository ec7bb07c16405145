/* Estimates stacks from a call graph, as if a function cost the same whoever called its caller.
 *
 * Callers are visited first, and calls that close a cycle are not followed. A node's contexts are
 * its callers' contexts, weighed by the calls. Of those through one call, the slight ones join the
 * heaviest, so their number stays near that of the calls. The cost of each line stays exact. */
#include <math.h>

#include "import/readers/call_graph/graph.h"
#include "import/readers/call_graph/order.h"

/* A context is slight below this share of the whole: a tenth of a pixel in a flame graph. */
#define SLIGHT_SHARE 5e-5
/* Less than this share of a node's cost, if no call accounts for it, is rounding. */
#define ROUNDING_SHARE 0.01
/* Gives calls that cost nothing a part in a node that has no others. */
#define LEAST_WEIGHT 1e-9
enum { MAX_DEALS = 32 };

struct context {
    struct stack_id callers;
    double share; /* of the node's cost */
};

struct node_state {
    size_t first_context, n_contexts; /* the heaviest first; none until it is visited */
    double self, inclusive, called;
};

struct estimate {
    struct call_graph *g;
    struct grouping sites, entering;
    size_t metric;
    struct sample sample;
    double slight;
    struct node_state *nodes;
    VEC(struct context) contexts;
};

static struct stack_id stack_at(struct call_graph *g, struct stack_id callers, uint32_t id)
{
    struct graph_site *site = &g->sites.items[id];
    if (!site->frame.v) {
        struct frame frame = g->nodes.items[site->at.node].description;
        frame.file = site->at.file ? intern_key(&g->files, site->at.file) : STR("");
        frame.line = site->at.line;
        site->frame = builder_frame(g->b, &frame);
    }
    return builder_stack(g->b, callers, site->frame);
}

static double weight_of(const struct estimate *e, size_t call)
{
    return fabs((double)graph_call_cost(e->g, call, e->metric)) + LEAST_WEIGHT;
}

static void weigh_nodes(struct estimate *e)
{
    const struct call_graph *g = e->g;
    for (size_t site = 1; site < g->sites.len; site++) {
        struct node_state *node = &e->nodes[g->sites.items[site].at.node];
        node->self += fabs((double)graph_self_cost(g, site, e->metric));
        node->inclusive = node->self;
    }
    for (size_t call = 1; call < g->calls.len; call++) {
        e->nodes[graph_caller(g, call)].inclusive += weight_of(e, call);
        e->nodes[g->calls.items[call].callee].called += weight_of(e, call);
    }
}

/* Adds the contexts that come through one call, with costs in place of shares. */
static void follow_call(struct estimate *e, uint32_t call)
{
    const struct node_state *caller = &e->nodes[graph_caller(e->g, call)];
    /* Calls within a cycle overstate their cost, and would make too many contexts. */
    double weight = weight_of(e, call), real = fmin(weight, (double)e->g->magnitudes[e->metric]);
    size_t heaviest = e->contexts.len;
    for (size_t i = 0; i < caller->n_contexts; i++) {
        struct context from = e->contexts.items[caller->first_context + i];
        if (i > 0 && from.share * real <= e->slight)
            break;
        struct context added = {stack_at(e->g, from.callers, e->g->calls.items[call].site),
                                i > 0 ? from.share * weight : weight};
        VEC_PUSH(&e->contexts, added);
        e->contexts.items[heaviest].share -= i > 0 ? added.share : 0;
    }
}

static int heavier_first(const void *left, const void *right)
{
    const struct context *a = left, *b = right;
    return a->share != b->share ? COMPARE(b->share, a->share) : COMPARE(a->callers.v, b->callers.v);
}

static void find_contexts(struct estimate *e, uint32_t id)
{
    struct node_state *node = &e->nodes[id];
    size_t first = e->contexts.len;
    for (uint32_t i = e->entering.first[id]; i < e->entering.first[id + 1]; i++)
        follow_call(e, e->entering.members[i]);
    /* A thread's first function may be called elsewhere too. */
    double uncalled = node->inclusive - node->called;
    bool is_root = e->g->metrics.items[e->metric].unit == UNIT_COUNT && uncalled >= 1 &&
                   uncalled > node->inclusive * ROUNDING_SHARE && !e->g->nodes.items[id].is_nested;
    if (is_root || e->contexts.len == first)
        VEC_PUSH(&e->contexts, (struct context){NO_STACK, fmax(uncalled, 1)});
    node->first_context = first;
    node->n_contexts = e->contexts.len - first;
    struct context *contexts = e->contexts.items + first;
    qsort(contexts, node->n_contexts, sizeof *contexts, heavier_first);
    double sum = 0;
    for (size_t i = 0; i < node->n_contexts; i++)
        sum += contexts[i].share;
    for (size_t i = 0; i < node->n_contexts; i++)
        contexts[i].share /= sum;
}

/* Pours costs into a node's contexts, each up to its share. The last takes what is left. */
struct pouring {
    const struct context *context, *last;
    double whole, poured, brim;
};

static void pour(struct estimate *e, struct pouring *p, uint32_t site, int64_t cost)
{
    for (int64_t left = llabs(cost); left > 0;) {
        while (p->context < p->last && p->brim - p->poured < 0.5)
            p->brim += (++p->context)->share * p->whole;
        double room = round(p->brim - p->poured);
        int64_t part = p->context == p->last || room >= (double)left ? left : (int64_t)room;
        e->sample.stack = stack_at(e->g, p->context->callers, site);
        e->sample.value = cost < 0 ? -part : part;
        builder_sample(e->g->b, &e->sample);
        p->poured += (double)part;
        left -= part;
    }
}

/* Every line in every context would be too many stacks. Dealing the lines out in a few rounds
 * gives each heavy context a like mix of them. */
static void add_samples(struct estimate *e, uint32_t id)
{
    const struct node_state *node = &e->nodes[id];
    const struct context *first = e->contexts.items + node->first_context;
    struct pouring p = {first, first + node->n_contexts - 1, node->self, 0,
                        first->share * node->self};
    int64_t deals = node->n_contexts > 1 ? (int64_t)fmin(1 + node->self / e->slight, MAX_DEALS) : 1;
    for (int64_t deal = 0; deal < deals; deal++) {
        for (uint32_t i = e->sites.first[id]; i < e->sites.first[id + 1]; i++) {
            int64_t cost = graph_self_cost(e->g, e->sites.members[i], e->metric);
            pour(e, &p, e->sites.members[i], cost / deals + (deal ? 0 : cost % deals));
        }
    }
    /* A function that cost nothing is listed all the same. */
    if (node->self == 0 && e->metric == 0 && e->sites.first[id] < e->sites.first[id + 1]) {
        e->sample.stack = stack_at(e->g, first->callers, e->sites.members[e->sites.first[id]]);
        e->sample.value = 0;
        builder_sample(e->g->b, &e->sample);
    }
}

struct ranked_call {
    int64_t cost;
    uint32_t call;
};

static int costlier_first(const void *left, const void *right)
{
    const struct ranked_call *a = left, *b = right;
    return a->cost != b->cost ? COMPARE(b->cost, a->cost) : COMPARE(a->call, b->call);
}

static const uint32_t *visiting_order(struct call_graph *g)
{
    size_t n = g->calls.len - 1;
    struct ranked_call *ranked = NEW_ARRAY(struct ranked_call, n);
    for (uint32_t call = 1; call <= n; call++)
        ranked[call - 1] = (struct ranked_call){graph_call_cost(g, call, 0), call};
    qsort(ranked, n, sizeof *ranked, costlier_first);
    struct arcs arcs = {arena_new(&g->arena, n + 1, sizeof(uint32_t)),
                        arena_new(&g->arena, n + 1, sizeof(uint32_t)), n, g->nodes.len};
    for (size_t i = 0; i < n; i++) {
        arcs.from[i] = graph_caller(g, ranked[i].call);
        arcs.to[i] = g->calls.items[ranked[i].call].callee;
    }
    free(ranked);
    return order_callers_first(&g->arena, &arcs);
}

void graph_estimate_stacks(struct call_graph *g, const struct metric_id *metrics,
                           struct track_id track)
{
    struct estimate e = {g};
    uint32_t *keys = NEW_ARRAY(uint32_t, MAX(g->sites.len, g->calls.len));
    for (size_t site = 0; site < g->sites.len; site++)
        keys[site] = g->sites.items[site].at.node;
    e.sites = order_group(&g->arena, keys, g->sites.len, g->nodes.len);
    for (size_t call = 0; call < g->calls.len; call++)
        keys[call] = g->calls.items[call].callee;
    e.entering = order_group(&g->arena, keys, g->calls.len, g->nodes.len);
    free(keys);
    const uint32_t *order = visiting_order(g);
    for (; e.metric < g->metrics.len; e.metric++) {
        e.sample = (struct sample){.track = track, .metric = metrics[e.metric]};
        e.slight = fmax((double)g->magnitudes[e.metric] * SLIGHT_SHARE, 0.5);
        e.nodes = NEW_ARRAY(struct node_state, g->nodes.len);
        e.contexts.len = 0;
        weigh_nodes(&e);
        for (size_t i = 0; i < g->nodes.len && !builder_failed(g->b); i++) {
            if (order[i]) {
                find_contexts(&e, order[i]);
                add_samples(&e, order[i]);
            }
        }
        free(e.nodes);
    }
    VEC_FREE(&e.contexts);
}
