#include "import/readers/stack_nodes.h"

struct stack_id stack_nodes_resolve(struct stack_nodes *table, struct builder *b, size_t index)
{
    struct stack_node *nodes = table->nodes.items;
    size_t number = index + 1;
    while (number && number <= table->nodes.len && nodes[number - 1].state == STACK_NODE_NEW) {
        nodes[number - 1].state = STACK_NODE_ON_PATH;
        VEC_PUSH(&table->path, number - 1);
        number = nodes[number - 1].parent;
    }
    struct stack_id stack = NO_STACK;
    if (number && number <= table->nodes.len && nodes[number - 1].state == STACK_NODE_DONE)
        stack = nodes[number - 1].stack;
    else if (number)
        builder_note(b, NOTE_REPAIRED, (struct position){0},
                     "stacks were cut where a frame is missing or is its own caller");
    while (table->path.len) {
        struct stack_node *node = &nodes[table->path.items[--table->path.len]];
        if (node->frame.v)
            stack = builder_stack(b, stack, node->frame);
        node->stack = stack;
        node->state = STACK_NODE_DONE;
    }
    return stack;
}

void stack_nodes_free(struct stack_nodes *table)
{
    VEC_FREE(&table->nodes);
    VEC_FREE(&table->path);
}
