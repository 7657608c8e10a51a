#include "index/compare/balance.h"

#include "index/compare/names.h"

#include <xxhash.h>

struct balance *balance_new(void)
{
    struct balance *balance = g_new0(struct balance, 1);
    balance->book = frame_book_new();
    balance->entries = g_array_new(false, false, sizeof(struct entry));
    balance->sites = g_ptr_array_new_with_free_func(g_free);
    for (enum side side = 0; side < SIDES; side++)
        balance->entry_by_label[side] = g_hash_table_new(NULL, NULL);
    return balance;
}

void balance_free(struct balance *balance)
{
    for (enum side side = 0; side < SIDES; side++)
        g_hash_table_unref(balance->entry_by_label[side]);
    id_table_clear(&balance->entry_by_hash);
    g_ptr_array_unref(balance->sites);
    g_array_unref(balance->entries);
    frame_book_unref(balance->book);
    g_free(balance);
}

/* Copies the stack, unless an entry has it: most recur on the other side or at other lines. */
static struct named_stack keep_stack(struct balance *balance, struct named_stack stack)
{
    size_t size = stack.depth * sizeof *stack.sites;
    uint64_t hash = XXH3_64bits(stack.sites, size);
    uint32_t number = id_table_get(&balance->entry_by_hash, hash, stack.depth);
    if (number && memcmp(balance_entry(balance, number - 1)->stack.sites, stack.sites, size) == 0)
        return balance_entry(balance, number - 1)->stack;
    id_table_set(&balance->entry_by_hash, hash, stack.depth, balance->entries->len + 1);
    struct site *sites = g_memdup2(stack.sites, size);
    g_ptr_array_add(balance->sites, sites);
    return (struct named_stack){sites, stack.depth};
}

static void add_entry(struct balance *balance, enum side side, struct named_stack stack,
                      const struct amount *amount)
{
    struct entry entry = {keep_stack(balance, stack), side, VERDICT_NOISE, *amount};
    g_array_append_val(balance->entries, entry);
}

void balance_add_label(struct balance *balance, enum side side, const char *label,
                       const struct amount *amount)
{
    if (amount->weight <= 0)
        return;
    uint32_t frame = frame_book_label(balance->book, FRAME_OF_OBJECT, label);
    GHashTable *places = balance->entry_by_label[side];
    unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GUINT_TO_POINTER(frame)));
    if (place) {
        amount_add(&balance_entry(balance, place - 1)->amount, amount, 1);
        return;
    }
    struct site site = site_of(frame, FRAME_UNTYPED);
    add_entry(balance, side, (struct named_stack){&site, 1}, amount);
    g_hash_table_insert(places, GUINT_TO_POINTER(frame), GUINT_TO_POINTER(balance->entries->len));
}

/* `known` holds the answers so far, by the ids of `book`. */
static uint32_t translate(struct balance *balance, const struct frame_book *book, uint32_t *known,
                          uint32_t id)
{
    if (known[id])
        return known[id];
    const struct named_frame *frame = frame_book_at(book, id);
    if (frame->method != id)
        return known[id] = translate(balance, book, known, frame->method);
    bool is_generated;
    g_autofree char *name = stable_code_name(frame->name, &is_generated);
    const char *dot = frame->class_length ? strrchr(name, '.') : NULL;
    size_t class_length = is_generated && dot ? (size_t)(dot - name) : frame->class_length;
    return known[id] = frame_book_method(
               balance->book, is_generated ? FRAME_OF_PLATFORM : frame->origin, name, class_length);
}

void balance_add_stacks(struct balance *balance, enum side side, struct frame_book *book,
                        const struct named_stack *stacks, const struct amount *amounts,
                        size_t count)
{
    g_autoptr(GArray) room = g_array_new(false, false, sizeof(struct site));
    g_autofree uint32_t *known = g_new0(uint32_t, frame_book_size(book));
    for (size_t i = 0; i < count; i++) {
        if (amounts[i].weight <= 0)
            continue;
        struct site *sites = (struct site *)g_array_set_size(room, stacks[i].depth)->data;
        for (uint32_t level = 0; level < stacks[i].depth; level++) {
            struct site site = stacks[i].sites[level];
            sites[level] = site_of(translate(balance, book, known, site.frame), site.type);
        }
        add_entry(balance, side, (struct named_stack){sites, stacks[i].depth}, &amounts[i]);
    }
}

void balance_close(struct balance *balance, const double *exposures)
{
    for (unsigned i = 0; i < balance->entries->len; i++) {
        const struct entry *entry = balance_entry(balance, i);
        amount_add(&balance->total.sides[entry->side], &entry->amount, 1);
    }
    balance->basis = exposures ? BASIS_PER_SECOND : BASIS_SHARE;
    for (enum side side = 0; side < SIDES; side++)
        balance->exposures[side] =
            exposures ? exposures[side] : MAX(balance->total.sides[side].weight, 1);
}
