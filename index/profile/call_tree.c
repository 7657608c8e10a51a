/* Each node owns a run of the paths, which is split by their next frames to make its children. */
#include "index/profile/call_tree.h"

/* A path on its way down the tree. */
struct traveller {
    const struct path *path;
    uint32_t branch; /* the frame that it goes on to; ENDS_HERE if none */
};

enum {
    ENDS_HERE = 0,
    MOST_SPLITS = 1 << 19,
    COARSENING = 4
};

#define FINEST_COARSENED_SHARE 1e-6

struct branch {
    const struct named_frame *named;
    uint32_t frame;
    uint32_t count, next; /* of its travellers; where the next goes */
    double weights[FRAME_TYPE_COUNT];
};

/* A node that is yet to be split. */
struct run {
    uint32_t node, first, count;
};

struct grower {
    const struct profile *profile;
    bool is_inverted;
    GArray *nodes, *runs, *branches;
    struct traveller *travellers, *spare;
    uint32_t *branch_by_frame; /* index + 1, while a node is being split */
};

static bool follows_trunk(const struct grower *grower, const struct path *path,
                          const struct call_tree_options *options)
{
    if (path_length(path) < options->trunk_length)
        return false;
    for (uint32_t level = options->trunk_length; level-- > 0;)
        if (path_tree_site(grower->profile, path, level, grower->is_inverted).frame !=
            options->trunk[level])
            return false;
    return true;
}

static struct branch *find_branch(struct grower *grower, uint32_t frame)
{
    uint32_t *number = &grower->branch_by_frame[frame];
    if (!*number) {
        struct branch branch = {.named = profile_frame(grower->profile, frame), .frame = frame};
        g_array_append_val(grower->branches, branch);
        *number = grower->branches->len;
    }
    return &g_array_index(grower->branches, struct branch, *number - 1);
}

/* Returns the weight of the paths that end at the node. */
static double choose_branches(struct grower *grower, struct run run, uint32_t depth)
{
    double self = 0;
    g_array_set_size(grower->branches, 0);
    struct traveller *end = grower->travellers + run.first + run.count;
    for (struct traveller *traveller = end - run.count; traveller < end; traveller++) {
        const struct path *path = traveller->path;
        if (path_length(path) == depth) {
            traveller->branch = ENDS_HERE;
            self += path->weight;
            continue;
        }
        struct site site = path_tree_site(grower->profile, path, depth, grower->is_inverted);
        struct branch *branch = find_branch(grower, site.frame);
        traveller->branch = site.frame;
        branch->count++;
        branch->weights[site.type] += path->weight;
    }
    return self;
}

static int by_name(const void *left_pointer, const void *right_pointer)
{
    const struct named_frame *left = ((const struct branch *)left_pointer)->named;
    const struct named_frame *right = ((const struct branch *)right_pointer)->named;
    int order = strcmp(left->name, right->name);
    return order != 0 ? order : (int)left->origin - (int)right->origin;
}

static struct call_node branch_node(const struct branch *branch, uint32_t parent, uint32_t depth)
{
    struct call_node node = {.frame = branch->frame, .parent = parent, .depth = depth};
    for (enum frame_type type = 0; type < FRAME_TYPE_COUNT; type++) {
        node.total += branch->weights[type];
        if (branch->weights[type] > branch->weights[node.type])
            node.type = type;
    }
    return node;
}

static void add_children(struct grower *grower, struct run run, uint32_t depth)
{
    uint32_t first = run.first;
    g_array_sort(grower->branches, by_name);
    for (unsigned i = 0; i < grower->branches->len; i++) {
        struct branch *branch = &g_array_index(grower->branches, struct branch, i);
        struct call_node node = branch_node(branch, run.node, depth + 1);
        g_array_append_val(grower->runs, ((struct run){grower->nodes->len, first, branch->count}));
        g_array_append_val(grower->nodes, node);
        grower->branch_by_frame[branch->frame] = i + 1;
        branch->next = first;
        first += branch->count;
    }
}

static void regroup(struct grower *grower, struct run run)
{
    struct branch *branches = (struct branch *)grower->branches->data;
    if (branches[0].count == run.count)
        return;
    memcpy(grower->spare, grower->travellers + run.first, run.count * sizeof *grower->spare);
    for (const struct traveller *traveller = grower->spare; traveller < grower->spare + run.count;
         traveller++)
        if (traveller->branch != ENDS_HERE)
            grower->travellers[branches[grower->branch_by_frame[traveller->branch] - 1].next++] =
                *traveller;
}

static void split(struct grower *grower, struct run run, double least_weight)
{
    struct call_node *node = &g_array_index(grower->nodes, struct call_node, run.node);
    node->self = choose_branches(grower, run, node->depth);
    node->is_pruned = grower->branches->len > 0 && node->total < least_weight;
    if (grower->branches->len > 0 && !node->is_pruned) {
        node->first_child = grower->nodes->len;
        node->child_count = grower->branches->len;
        add_children(grower, run, node->depth);
        regroup(grower, run);
    }
    for (unsigned i = 0; i < grower->branches->len; i++)
        grower->branch_by_frame[g_array_index(grower->branches, struct branch, i).frame] = 0;
}

/* Adds the root, and returns its weight. */
static double plant(struct grower *grower, const struct call_tree_options *options)
{
    const GArray *paths = grower->profile->paths;
    struct call_node root = {0};
    struct run run = {0};
    for (unsigned i = 0; i < paths->len; i++) {
        const struct path *path = &g_array_index(paths, struct path, i);
        if (follows_trunk(grower, path, options)) {
            grower->travellers[run.count++].path = path;
            root.total += path->weight;
        }
    }
    g_array_append_val(grower->nodes, root);
    g_array_append_val(grower->runs, run);
    return root.total;
}

/* False if the tree grows too large, as one of many deep stacks does. */
static bool grow(struct grower *grower, const struct call_tree_options *options, double least_share,
                 struct progress *progress)
{
    GArray *runs = g_array_set_size(grower->runs, 0);
    g_array_set_size(grower->nodes, 0);
    double least_weight = plant(grower, options) * least_share;
    unsigned splits = 0;
    /* Depth first, so that a run's stacks are still in the processor's cache for its children. */
    while (runs->len > 0 && splits < MOST_SPLITS && !progress_is_cancelled(progress)) {
        struct run run = g_array_index(runs, struct run, runs->len - 1);
        g_array_set_size(runs, runs->len - 1);
        split(grower, run, least_weight);
        splits += g_array_index(grower->nodes, struct call_node, run.node).child_count > 0;
    }
    return splits < MOST_SPLITS;
}

GArray *call_tree_build(const struct profile *profile, const struct call_tree_options *options,
                        struct progress *progress)
{
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(struct call_node));
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(struct run));
    g_autoptr(GArray) branches = g_array_new(false, false, sizeof(struct branch));
    g_autoptr(GArray) room = g_array_new(false, false, sizeof(struct traveller));
    struct traveller *travellers =
        (struct traveller *)g_array_set_size(room, 2 * profile->paths->len + 1)->data;
    g_autofree uint32_t *branch_by_frame = g_new0(uint32_t, profile->frame_count);
    struct grower grower = {profile,
                            options->is_inverted,
                            nodes,
                            runs,
                            branches,
                            travellers,
                            travellers + profile->paths->len,
                            branch_by_frame};
    double share = options->least_share;
    while (!grow(&grower, options, share, progress) && share <= 1)
        share = MAX(COARSENING * share, FINEST_COARSENED_SHARE);
    return progress_is_cancelled(progress) ? NULL : g_steal_pointer(&nodes);
}
