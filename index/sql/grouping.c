#include "index/sql/grouping.h"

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

struct grouping {
    uint64_t place, group_end, window_start, window_end;
    uint64_t key_columns;
    struct sql_cell key_cells[COLUMN_BITS]; /* of the current group, by column */
    uint64_t *words[COLUMN_BITS];           /* the window, by column */
    uint32_t *parts;                        /* where each of its rows is from */
    uint64_t carried_columns, window_size, row_count;
    struct sweep *sweep;
    GArray *nodes, *order; /* struct node; and the numbers of the groups, sorted */
    unsigned next_group;
    struct id_table children; /* (value, parent and whether it is NULL) to node */
    uint32_t *row_nodes;      /* for the rows of the sweep's latest step */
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

bool grouping_is_affordable(const struct relation *relation, const struct plan *plan)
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

static struct node *node_at(const struct grouping *grouping, uint32_t number)
{
    return &g_array_index(grouping->nodes, struct node, number);
}

static uint32_t find_child(struct grouping *grouping, uint32_t parent, struct sql_cell cell)
{
    struct texts *texts = &grouping->sweep->relation->session->texts;
    if (cell.type == SQL_TEXT && !texts_is_lasting(texts, cell.text))
        cell.text = texts_get(texts, texts_keep(texts, cell.text));
    uint64_t value = cell.type == SQL_TEXT      ? (uintptr_t)cell.text.bytes
                     : cell.type == SQL_INTEGER ? (uint64_t)cell.integer
                                                : 0;
    uint32_t tag = parent * 2 + (cell.type == SQL_NULL);
    uint32_t number = id_table_get(&grouping->children, value, tag);
    if (number)
        return number;
    struct node node = {.cell = cell, .parent = parent};
    id_table_set(&grouping->children, value, tag, grouping->nodes->len);
    return g_array_append_val(grouping->nodes, node)->len - 1;
}

/* Moves each row one node down, by its cell in the column. */
static void descend(struct grouping *grouping, unsigned column)
{
    struct sql_session *session = grouping->sweep->relation->session;
    const struct vector *vector = sweep_vector(grouping->sweep, column);
    const struct rows rows = grouping->sweep->rows;
    const struct unpacker codes = vector->view.values;
    bool is_coded = codes.mask < BLOCK_ROWS && vector->reading->origin != ORIGIN_END;
    struct shortcut *shortcuts = grouping->shortcuts;
    if (is_coded)
        memset(shortcuts, 0xff, (codes.mask + 1) * sizeof *shortcuts);
    for (uint32_t place = 0; place < rows.count; place++) {
        uint32_t row = rows_at(&rows, place);
        uint32_t parent = grouping->row_nodes[place];
        struct shortcut *shortcut = &shortcuts[is_coded ? unpack(&codes, row) - codes.least : 0];
        if (!is_coded || shortcut->parent != parent)
            *shortcut = (struct shortcut){
                parent, find_child(grouping, parent, vector_cell(session, vector, row))};
        grouping->row_nodes[place] = shortcut->node;
    }
}

/* Takes a step of the sweep, and finds the group of each of its rows. */
static bool classify_step(struct grouping *grouping)
{
    const struct plan *plan = grouping->sweep->plan;
    if (!sweep_step(grouping->sweep))
        return false;
    memset(grouping->row_nodes, 0, grouping->sweep->rows.count * sizeof *grouping->row_nodes);
    for (unsigned i = 0; i < plan->key_count; i++)
        descend(grouping, plan->keys[i].column);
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

static int compare_groups(gconstpointer left, gconstpointer right, gpointer grouping_pointer)
{
    const struct grouping *grouping = grouping_pointer;
    const struct node *one = node_at(grouping, *(const uint32_t *)left);
    const struct node *other = node_at(grouping, *(const uint32_t *)right);
    unsigned key = grouping->sweep->plan->key_count - 1;
    for (; one->parent != other->parent; key--) {
        one = node_at(grouping, one->parent);
        other = node_at(grouping, other->parent);
    }
    int order = compare_cells(&one->cell, &other->cell);
    return grouping->sweep->plan->keys[key].is_descending ? -order : order;
}

static void count_groups(struct grouping *grouping)
{
    while (classify_step(grouping)) {
        struct node *nodes = node_at(grouping, 0);
        for (uint32_t place = 0; place < grouping->sweep->rows.count; place++)
            nodes[grouping->row_nodes[place]].row_count++;
        grouping->row_count += grouping->sweep->rows.count;
    }
    for (uint32_t number = 1; number < grouping->nodes->len; number++)
        if (node_at(grouping, number)->row_count > 0)
            g_array_append_val(grouping->order, number);
    g_array_sort_with_data(grouping->order, compare_groups, grouping);
}

struct grouping *grouping_new(struct sweep *sweep)
{
    struct grouping *grouping = g_new0(struct grouping, 1);
    grouping->sweep = sweep;
    grouping->place = UINT64_MAX;
    grouping->key_columns = key_columns(sweep->plan);
    grouping->carried_columns = sweep->plan->used_columns & ~grouping->key_columns;
    grouping->nodes = g_array_set_size(g_array_new(false, true, sizeof(struct node)), 1);
    grouping->order = g_array_new(false, false, sizeof(uint32_t));
    grouping->row_nodes = g_new(uint32_t, BLOCK_ROWS);
    grouping->shortcuts = g_new(struct shortcut, BLOCK_ROWS);
    count_groups(grouping);
    if (!grouping->carried_columns) {
        grouping->window_end = UINT64_MAX;
        return grouping;
    }
    grouping->window_size = MIN(grouping->row_count, rows_per_window(sweep->plan));
    grouping->parts = g_new(uint32_t, grouping->window_size);
    for (unsigned column = 0; column < COLUMN_BITS; column++)
        if (grouping->carried_columns >> column & 1)
            grouping->words[column] = g_new(uint64_t, grouping->window_size);
    return grouping;
}

void grouping_free(struct grouping *grouping)
{
    for (unsigned column = 0; column < COLUMN_BITS; column++)
        g_free(grouping->words[column]);
    g_free(grouping->parts);
    g_array_unref(grouping->nodes);
    g_array_unref(grouping->order);
    id_table_clear(&grouping->children);
    g_free(grouping->row_nodes);
    g_free(grouping->shortcuts);
    g_free(grouping);
}

/* Copies those rows of the sweep's latest step whose places are in the window. */
static void scatter(struct grouping *grouping)
{
    struct sweep *sweep = grouping->sweep;
    struct node *nodes = node_at(grouping, 0);
    const struct rows rows = sweep->rows;
    const uint64_t start = grouping->window_start;
    const uint64_t size = grouping->window_size;
    uint32_t *slots = grouping->row_nodes;
    uint32_t count = 0;
    for (uint32_t place = 0; place < rows.count; place++) {
        uint64_t slot = nodes[grouping->row_nodes[place]].next_place++ - start;
        sweep->list[count] = (uint16_t)rows_at(&rows, place);
        slots[count] = (uint32_t)slot;
        count += slot < size;
    }
    for (uint32_t i = 0, part = sweep_part_index(sweep); i < count; i++)
        grouping->parts[slots[i]] = part;
    for (uint64_t left = grouping->carried_columns; left && count > 0; left &= left - 1) {
        unsigned column = (unsigned)__builtin_ctzll(left);
        const struct vector vector = *sweep_vector(sweep, column);
        for (uint32_t i = 0; i < count; i++)
            grouping->words[column][slots[i]] = vector_word(&vector, sweep->list[i]);
    }
}

static bool fill_window(struct grouping *grouping)
{
    grouping->window_start = grouping->place;
    grouping->window_end = grouping->place + grouping->window_size;
    uint64_t place = 0;
    for (unsigned i = 0; i < grouping->order->len; i++) {
        struct node *group = node_at(grouping, g_array_index(grouping->order, uint32_t, i));
        group->next_place = place;
        place += group->row_count;
    }
    sweep_between(grouping->sweep, grouping->sweep->first_ts, grouping->sweep->last_ts);
    while (classify_step(grouping))
        scatter(grouping);
    return !progress_is_cancelled(grouping->sweep->relation->session->subject.progress);
}

static bool enter_group(struct grouping *grouping)
{
    if (grouping->next_group == grouping->order->len)
        return false;
    const struct plan *plan = grouping->sweep->plan;
    const struct node *node =
        node_at(grouping, g_array_index(grouping->order, uint32_t, grouping->next_group++));
    grouping->group_end += node->row_count;
    for (unsigned key = plan->key_count; key > 0; key--, node = node_at(grouping, node->parent))
        grouping->key_cells[plan->keys[key - 1].column] = node->cell;
    return true;
}

bool grouping_step(struct grouping *grouping)
{
    grouping->place++;
    return (grouping->place < grouping->group_end || enter_group(grouping)) &&
           (grouping->place < grouping->window_end || fill_window(grouping));
}

struct sql_cell grouping_cell(const struct grouping *grouping, unsigned column)
{
    if (grouping->key_columns >> column & 1)
        return grouping->key_cells[column];
    const struct relation *relation = grouping->sweep->relation;
    uint64_t slot = grouping->place - grouping->window_start;
    return reading_cell(relation->session,
                        &relation_part(relation, grouping->parts[slot])->readings[column],
                        grouping->words[column][slot]);
}
