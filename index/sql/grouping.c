#include "index/sql/grouping.h"

#include "index/sql/spill.h"

enum {
    MOST_GROUPS = 600000,
    WINDOW_BYTES = 32 << 20,
    MOST_WINDOWS = 1024,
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
    uint64_t carried_columns, row_count;
    /* A row of the window is the number of its part, and then a word for each carried column. */
    uint64_t *window;
    unsigned width, window_bits;
    unsigned char word_of_column[COLUMN_BITS];
    struct spill *spill; /* a pile for each window; NULL until the second is wanted */
    struct sweep *sweep;
    GArray *nodes, *order; /* struct node; and the numbers of the groups, sorted */
    unsigned next_group;
    struct id_table children; /* (value, parent and whether it is NULL) to node */
    uint32_t *row_nodes;      /* for the rows of the sweep's latest step */
    uint64_t *row_places;
    struct shortcut *shortcuts;
};

static uint64_t key_columns(const struct plan *plan)
{
    uint64_t columns = 0;
    for (unsigned i = 0; i < plan->key_count; i++)
        columns |= UINT64_C(1) << MIN(plan->keys[i].column, COLUMN_BITS);
    return columns;
}

/* A window has 2 to the power of this rows. */
static unsigned window_bits(const struct plan *plan)
{
    unsigned carried = (unsigned)__builtin_popcountll(plan->used_columns & ~key_columns(plan));
    return carried ? g_bit_storage(WINDOW_BYTES / ((carried + 1) * sizeof(uint64_t))) - 1 : 63;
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

/* An upper bound on the stacks that events have. Their ids are dense, but shared among blocks. */
static double most_stacks(const struct snapshot *snapshot)
{
    double listed = 0;
    int64_t greatest_id = 0;
    for (unsigned i = 0; i < snapshot->block_count; i++) {
        const struct column *stacks = &snapshot->blocks[i].block->columns[COLUMN_STACK];
        listed += stacks->dictionary_size;
        greatest_id = MAX(greatest_id, stacks->dictionary.greatest);
    }
    return MIN(listed, (double)greatest_id * snapshot->trace_count);
}

/* Nothing is known yet of computed rows, but their texts will be kept anyway. */
static bool has_few_values(const struct relation *relation, unsigned column)
{
    const struct snapshot *snapshot = relation->session->subject.snapshot;
    const struct sql_column *key = &binding_column(relation->binding, column)->column;
    return key->type == SQL_TEXT ||
           (strcmp(key->name, "feedlet_id") == 0 && snapshot->feedlet_count <= MOST_GROUPS) ||
           (strcmp(key->name, "stack_id") == 0 && most_stacks(snapshot) <= MOST_GROUPS);
}

bool grouping_is_affordable(const struct relation *relation, const struct plan *plan)
{
    if ((plan->used_columns | key_columns(plan)) >> COLUMN_BITS ||
        relation->row_count >> window_bits(plan) > MOST_WINDOWS)
        return false;
    if (relation_is_computed(relation))
        return plan->key_count == 1 && has_few_values(relation, plan->keys[0].column);
    double across = 1;
    for (unsigned i = 0; i < plan->key_count; i++) {
        enum sql_type type = binding_column(relation->binding, plan->keys[i].column)->column.type;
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
    grouping->row_places = g_new(uint64_t, BLOCK_ROWS);
    grouping->shortcuts = g_new(struct shortcut, BLOCK_ROWS);
    count_groups(grouping);
    grouping->width = 1;
    for (unsigned column = 0; column < COLUMN_BITS; column++)
        if (grouping->carried_columns >> column & 1)
            grouping->word_of_column[column] = (unsigned char)grouping->width++;
    grouping->window_bits = window_bits(sweep->plan);
    uint64_t rows = MIN(grouping->row_count, UINT64_C(1) << grouping->window_bits);
    if (grouping->carried_columns)
        grouping->window = g_new(uint64_t, rows * grouping->width);
    else
        grouping->window_end = UINT64_MAX;
    return grouping;
}

void grouping_free(struct grouping *grouping)
{
    g_free(grouping->window);
    g_clear_pointer(&grouping->spill, spill_free);
    g_array_unref(grouping->nodes);
    g_array_unref(grouping->order);
    id_table_clear(&grouping->children);
    g_free(grouping->row_nodes);
    g_free(grouping->row_places);
    g_free(grouping->shortcuts);
    g_free(grouping);
}

/* Leaves in the sweep's list those of its rows whose places are from the window's start to `end`.
 */
static uint32_t place_rows(struct grouping *grouping, uint64_t end)
{
    struct node *nodes = node_at(grouping, 0);
    const struct rows rows = grouping->sweep->rows;
    const uint64_t start = grouping->window_start;
    uint16_t *list = grouping->sweep->list;
    uint64_t *places = grouping->row_places;
    uint32_t count = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        uint64_t place = nodes[grouping->row_nodes[i]].next_place++;
        list[count] = (uint16_t)rows_at(&rows, i);
        places[count] = place;
        count += place - start < end - start;
    }
    return count;
}

/* Copies those rows of the sweep's latest step into the window, or into the spill. */
static void scatter(struct grouping *grouping, uint64_t end)
{
    struct sweep *sweep = grouping->sweep;
    const uint32_t count = place_rows(grouping, end);
    const struct vector *vectors[COLUMN_BITS + 1];
    unsigned width = 1;
    for (uint64_t left = grouping->carried_columns; left && count > 0; left &= left - 1)
        vectors[width++] = sweep_vector(sweep, (unsigned)__builtin_ctzll(left));
    const unsigned part = sweep_part_index(sweep);
    const unsigned bits = grouping->window_bits;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t place = grouping->row_places[i];
        uint32_t slot = (uint32_t)place & ((UINT32_C(1) << bits) - 1);
        uint64_t *row = place < grouping->window_end
                            ? grouping->window + (size_t)slot * width
                            : spill_add(grouping->spill, (unsigned)(place >> bits), slot);
        row[0] = part;
        for (unsigned word = 1; word < width; word++)
            row[word] = vector_word(vectors[word], sweep->list[i]);
    }
}

static void make_pass(struct grouping *grouping, uint64_t end)
{
    uint64_t place = 0;
    for (unsigned i = 0; i < grouping->order->len; i++) {
        struct node *group = node_at(grouping, g_array_index(grouping->order, uint32_t, i));
        group->next_place = place;
        place += group->row_count;
    }
    sweep_between(grouping->sweep, grouping->sweep->first_ts, grouping->sweep->last_ts);
    while (classify_step(grouping))
        scatter(grouping, end);
}

static bool fill_window(struct grouping *grouping)
{
    const unsigned bits = grouping->window_bits;
    const unsigned number = (unsigned)(grouping->place >> bits);
    grouping->window_start = grouping->place;
    grouping->window_end = MIN(grouping->place + (UINT64_C(1) << bits), grouping->row_count);
    if (number == 1 && grouping->window_end < grouping->row_count) {
        grouping->spill = spill_new((unsigned)(grouping->row_count >> bits) + 1, grouping->width);
        make_pass(grouping, grouping->row_count);
    } else if (!grouping->spill || !spill_take(grouping->spill, number, grouping->window)) {
        make_pass(grouping, grouping->window_end);
    }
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

void grouping_return(const struct grouping *grouping, sqlite3_context *context, unsigned column)
{
    const struct relation *relation = grouping->sweep->relation;
    if (grouping->key_columns >> column & 1) {
        session_return(relation->session, context, grouping->key_cells[column]);
        return;
    }
    const uint64_t *row =
        grouping->window + (grouping->place - grouping->window_start) * grouping->width;
    reading_return(relation->session, context,
                   &relation_part(relation, (unsigned)row[0])->readings[column],
                   row[grouping->word_of_column[column]]);
}
