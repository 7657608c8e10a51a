#include "index/sql/groups.h"

enum {
    MOST_GROUPS = 600000,
    WINDOW_BYTES = 48 << 20,
    MOST_WINDOWS = 64,
    COLUMN_BITS = 63
};

/* The values of the leading keys. A node that has all of them is a group. */
struct node {
    struct sql_cell cell;
    uint32_t parent; /* 0 is the root */
    uint64_t row_count, next_place;
};

/* The node that a code last led to, and from where. */
struct shortcut {
    uint32_t parent, node;
};

struct groups {
    uint64_t place, group_end, window_start, window_end;
    uint64_t key_columns;
    struct sql_cell key_cells[COLUMN_BITS]; /* of the current group, by column */
    uint64_t *words[COLUMN_BITS];           /* the window, by column */
    uint32_t *parts;                        /* where each of its rows is from */
    uint64_t carried_columns, window_size, row_count;
    struct walk *walk;
    GArray *nodes, *order; /* struct node; and the numbers of the groups, sorted */
    unsigned next_group;
    struct id_table children; /* (value, parent and whether it is NULL) to node */
    uint32_t *row_nodes;      /* for the rows of the walk's latest step */
    struct shortcut *shortcuts;
};

static uint64_t key_columns(const struct plan *plan)
{
    uint64_t columns = 0;
    for (unsigned i = 0; i < plan->key_count; i++)
        columns |= UINT64_C(1) << MIN(plan->keys[i].column, COLUMN_BITS);
    return columns;
}

static uint64_t rows_per_window(const struct plan *plan)
{
    unsigned carried = (unsigned)__builtin_popcountll(plan->used_columns & ~key_columns(plan));
    return carried ? WINDOW_BYTES / (carried * sizeof(uint64_t) + sizeof(uint32_t)) : UINT32_MAX;
}

static double values_within(int64_t least, int64_t greatest)
{
    return least > greatest ? 1 : (double)((uint64_t)greatest - (uint64_t)least) + 1;
}

/* At most this many different values are in the column, going by the bounds of all the parts. */
static double most_values(const struct relation *relation, unsigned column)
{
    int64_t least = INT64_MAX;
    int64_t greatest = INT64_MIN;
    for (unsigned i = 0; i < relation->parts->len; i++) {
        const struct part *part = relation_part(relation, i);
        struct column bounds = part_bounds(relation, part, column);
        struct packed words = bounds.dictionary_size ? bounds.dictionary : bounds.values;
        least = MIN(least, words.least);
        greatest = MAX(greatest, words.greatest);
    }
    return values_within(least, greatest) * relation->session->subject.snapshot->trace_count;
}

static double most_groups_in_part(const struct relation *relation, const struct plan *plan,
                                  const struct part *part)
{
    double groups = 1;
    for (unsigned i = 0; i < plan->key_count; i++) {
        struct column bounds = part_bounds(relation, part, plan->keys[i].column);
        groups *= values_within(bounds.values.least, bounds.values.greatest);
    }
    return MIN(groups, part->ref->block->rows);
}

bool groups_are_affordable(const struct relation *relation, const struct plan *plan)
{
    if ((plan->used_columns | key_columns(plan)) >> COLUMN_BITS ||
        relation->row_count > rows_per_window(plan) * MOST_WINDOWS)
        return false;
    double across = 1;
    for (unsigned i = 0; i < plan->key_count; i++) {
        enum sql_type type = binding_column(relation->binding, plan->keys[i].column)->column.type;
        /* Nothing is known yet of computed rows, except that their texts will be kept anyway. */
        if (relation_is_computed(relation))
            return type == SQL_TEXT && plan->key_count == 1;
        if (type != SQL_INTEGER && type != SQL_TEXT)
            return false;
        across *= most_values(relation, plan->keys[i].column);
    }
    double within = 0;
    for (unsigned i = 0; i < relation->parts->len; i++)
        within += most_groups_in_part(relation, plan, relation_part(relation, i));
    return MIN(across, within) * plan->key_count <= MOST_GROUPS;
}

static struct node *node_at(const struct groups *groups, uint32_t number)
{
    return &g_array_index(groups->nodes, struct node, number);
}

static uint32_t find_child(struct groups *groups, uint32_t parent, struct sql_cell cell)
{
    struct texts *texts = &groups->walk->relation->session->texts;
    if (cell.type == SQL_TEXT && !texts_is_lasting(texts, cell.text))
        cell.text = texts_get(texts, texts_keep(texts, cell.text));
    uint64_t value = cell.type == SQL_TEXT      ? (uintptr_t)cell.text.bytes
                     : cell.type == SQL_INTEGER ? (uint64_t)cell.integer
                                                : 0;
    uint32_t tag = parent * 2 + (cell.type == SQL_NULL);
    uint32_t number = id_table_get(&groups->children, value, tag);
    if (number)
        return number;
    struct node node = {.cell = cell, .parent = parent};
    id_table_set(&groups->children, value, tag, groups->nodes->len);
    return g_array_append_val(groups->nodes, node)->len - 1;
}

/* Moves each row one node down, by its cell in the column. */
static void descend(struct groups *groups, unsigned column)
{
    struct sql_session *session = groups->walk->relation->session;
    const struct vector *vector = walk_vector(groups->walk, column);
    const struct rows rows = groups->walk->rows;
    const struct unpacker codes = vector->view.values;
    bool is_coded = codes.mask < BLOCK_ROWS && vector->reading->origin != ORIGIN_END;
    struct shortcut *shortcuts = groups->shortcuts;
    if (is_coded)
        memset(shortcuts, 0xff, (codes.mask + 1) * sizeof *shortcuts);
    for (uint32_t place = 0; place < rows.count; place++) {
        uint32_t row = rows_at(&rows, place);
        uint32_t parent = groups->row_nodes[place];
        struct shortcut *shortcut = &shortcuts[is_coded ? unpack(&codes, row) - codes.least : 0];
        if (!is_coded || shortcut->parent != parent)
            *shortcut = (struct shortcut){
                parent, find_child(groups, parent, vector_cell(session, vector, row))};
        groups->row_nodes[place] = shortcut->node;
    }
}

/* Takes a step of the walk, and finds the group of each of its rows. */
static bool classify_step(struct groups *groups)
{
    const struct plan *plan = groups->walk->plan;
    if (!walk_step(groups->walk))
        return false;
    memset(groups->row_nodes, 0, groups->walk->rows.count * sizeof *groups->row_nodes);
    for (unsigned i = 0; i < plan->key_count; i++)
        descend(groups, plan->keys[i].column);
    return true;
}

/* As SQLite orders them. */
static int compare_cells(const struct sql_cell *one, const struct sql_cell *other)
{
    if (one->type != other->type || one->type == SQL_NULL)
        return (int)one->type - (int)other->type;
    if (one->type == SQL_INTEGER)
        return (one->integer > other->integer) - (one->integer < other->integer);
    int order =
        memcmp(one->text.bytes, other->text.bytes, MIN(one->text.length, other->text.length));
    return order
               ? (order > 0) - (order < 0)
               : (one->text.length > other->text.length) - (one->text.length < other->text.length);
}

static int compare_groups(gconstpointer left, gconstpointer right, gpointer groups_pointer)
{
    const struct groups *groups = groups_pointer;
    const struct node *one = node_at(groups, *(const uint32_t *)left);
    const struct node *other = node_at(groups, *(const uint32_t *)right);
    unsigned key = groups->walk->plan->key_count - 1;
    for (; one->parent != other->parent; key--) {
        one = node_at(groups, one->parent);
        other = node_at(groups, other->parent);
    }
    int order = compare_cells(&one->cell, &other->cell);
    return groups->walk->plan->keys[key].is_descending ? -order : order;
}

static void count_groups(struct groups *groups)
{
    while (classify_step(groups)) {
        struct node *nodes = node_at(groups, 0);
        for (uint32_t place = 0; place < groups->walk->rows.count; place++)
            nodes[groups->row_nodes[place]].row_count++;
        groups->row_count += groups->walk->rows.count;
    }
    for (uint32_t number = 1; number < groups->nodes->len; number++)
        if (node_at(groups, number)->row_count > 0)
            g_array_append_val(groups->order, number);
    g_array_sort_with_data(groups->order, compare_groups, groups);
}

struct groups *groups_new(struct walk *walk)
{
    struct groups *groups = g_new0(struct groups, 1);
    groups->walk = walk;
    groups->place = UINT64_MAX;
    groups->key_columns = key_columns(walk->plan);
    groups->carried_columns = walk->plan->used_columns & ~groups->key_columns;
    groups->nodes = g_array_set_size(g_array_new(false, true, sizeof(struct node)), 1);
    groups->order = g_array_new(false, false, sizeof(uint32_t));
    groups->row_nodes = g_new(uint32_t, BLOCK_ROWS);
    groups->shortcuts = g_new(struct shortcut, BLOCK_ROWS);
    count_groups(groups);
    if (!groups->carried_columns) {
        groups->window_end = UINT64_MAX;
        return groups;
    }
    groups->window_size = MIN(groups->row_count, rows_per_window(walk->plan));
    groups->parts = g_new(uint32_t, groups->window_size);
    for (unsigned column = 0; column < COLUMN_BITS; column++)
        if (groups->carried_columns >> column & 1)
            groups->words[column] = g_new(uint64_t, groups->window_size);
    return groups;
}

void groups_free(struct groups *groups)
{
    for (unsigned column = 0; column < COLUMN_BITS; column++)
        g_free(groups->words[column]);
    g_free(groups->parts);
    g_array_unref(groups->nodes);
    g_array_unref(groups->order);
    id_table_clear(&groups->children);
    g_free(groups->row_nodes);
    g_free(groups->shortcuts);
    g_free(groups);
}

/* Copies those rows of the walk's latest step whose places are in the window. */
static void scatter(struct groups *groups)
{
    struct walk *walk = groups->walk;
    struct node *nodes = node_at(groups, 0);
    const struct rows rows = walk->rows;
    const uint64_t start = groups->window_start;
    const uint64_t size = groups->window_size;
    uint32_t *slots = groups->row_nodes;
    uint32_t count = 0;
    for (uint32_t place = 0; place < rows.count; place++) {
        uint64_t slot = nodes[groups->row_nodes[place]].next_place++ - start;
        walk->list[count] = (uint16_t)rows_at(&rows, place);
        slots[count] = (uint32_t)slot;
        count += slot < size;
    }
    for (uint32_t i = 0, part = walk_part_index(walk); i < count; i++)
        groups->parts[slots[i]] = part;
    for (uint64_t left = groups->carried_columns; left && count > 0; left &= left - 1) {
        unsigned column = (unsigned)__builtin_ctzll(left);
        const struct vector vector = *walk_vector(walk, column);
        for (uint32_t i = 0; i < count; i++)
            groups->words[column][slots[i]] = vector_word(&vector, walk->list[i]);
    }
}

static bool fill_window(struct groups *groups)
{
    groups->window_start = groups->place;
    groups->window_end = groups->place + groups->window_size;
    uint64_t place = 0;
    for (unsigned i = 0; i < groups->order->len; i++) {
        struct node *group = node_at(groups, g_array_index(groups->order, uint32_t, i));
        group->next_place = place;
        place += group->row_count;
    }
    for (walk_rewind(groups->walk); classify_step(groups);)
        scatter(groups);
    return !progress_is_cancelled(groups->walk->relation->session->subject.progress);
}

static bool enter_group(struct groups *groups)
{
    if (groups->next_group == groups->order->len)
        return false;
    const struct plan *plan = groups->walk->plan;
    const struct node *node =
        node_at(groups, g_array_index(groups->order, uint32_t, groups->next_group++));
    groups->group_end += node->row_count;
    for (unsigned key = plan->key_count; key > 0; key--, node = node_at(groups, node->parent))
        groups->key_cells[plan->keys[key - 1].column] = node->cell;
    return true;
}

bool groups_step(struct groups *groups)
{
    groups->place++;
    return (groups->place < groups->group_end || enter_group(groups)) &&
           (groups->place < groups->window_end || fill_window(groups));
}

struct sql_cell groups_cell(const struct groups *groups, unsigned column)
{
    if (groups->key_columns >> column & 1)
        return groups->key_cells[column];
    const struct relation *relation = groups->walk->relation;
    uint64_t slot = groups->place - groups->window_start;
    return reading_cell(relation->session,
                        &relation_part(relation, groups->parts[slot])->readings[column],
                        groups->words[column][slot]);
}
