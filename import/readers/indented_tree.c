#include "import/readers/indented_tree.h"

static void add_sample(const struct indented_tree *tree, struct builder *b, struct stack_id stack,
                       int64_t value)
{
    struct sample sample = tree->model;
    sample.stack = stack;
    sample.value = value;
    builder_sample(b, &sample);
}

static void end_rows(struct indented_tree *tree, struct builder *b, size_t depth)
{
    for (; tree->path.len && VEC_LAST(&tree->path).depth >= depth; tree->path.len--) {
        struct indented_node node = VEC_LAST(&tree->path);
        if (node.unexplained > 0 && tree->hidden_callees.v)
            node.stack = builder_stack(b, node.stack, tree->hidden_callees);
        if (node.unexplained > 0)
            add_sample(tree, b, node.stack, node.unexplained);
    }
}

struct stack_id indented_tree_add(struct indented_tree *tree, struct builder *b, size_t depth,
                                  struct frame_id frame)
{
    end_rows(tree, b, depth);
    struct stack_id caller = tree->path.len ? VEC_LAST(&tree->path).stack : NO_STACK;
    struct stack_id stack = frame.v ? builder_stack(b, caller, frame) : caller;
    VEC_PUSH(&tree->path, (struct indented_node){.depth = depth, .stack = stack});
    return stack;
}

void indented_tree_weigh(struct indented_tree *tree, struct builder *b, int64_t total, int64_t self)
{
    struct indented_node *node = &VEC_LAST(&tree->path);
    self = MAX(self, 0);
    total = MAX(total, self);
    node->unexplained = total - self;
    if (tree->path.len > 1)
        node[-1].unexplained -= MIN(total, node[-1].unexplained);
    add_sample(tree, b, node->stack, self);
}

void indented_tree_close(struct indented_tree *tree, struct builder *b)
{
    end_rows(tree, b, 0);
    VEC_FREE(&tree->path);
}
