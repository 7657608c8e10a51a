#include "parser/aos/ledger.h"

#include "parser/id_table.h"

#include <math.h>

enum {
    LEVELS = 5 /* from BASELINE_LEVEL up */
};

/* No run has this many samples; the bound keeps a damaged total from overflowing a sum. */
#define MOST_SAMPLES 1e12

/* Times are 0 where there is no such plan. */
struct method_account {
    int64_t scheduled_ts[LEVELS];
    int64_t started_ts, started_level, queued_ts; /* of the plan that is being compiled */
    unsigned level_index;                         /* of its code */
    double total;                                 /* the latest, of its newest version */
    int64_t version;
    double carried; /* the part of its next version's first total that is not new */
};

struct ledger {
    GArray *methods; /* struct method_account */
    GArray *totals;  /* double: the latest of each compiled version */
    struct id_table method_by_hash, total_by_version;
    double speedups[LEVELS];
};

struct ledger *ledger_new(void)
{
    struct ledger *ledger = g_new0(struct ledger, 1);
    ledger->methods = g_array_new(false, true, sizeof(struct method_account));
    ledger->totals = g_array_new(false, true, sizeof(double));
    return ledger;
}

void ledger_free(struct ledger *ledger)
{
    g_array_unref(ledger->methods);
    g_array_unref(ledger->totals);
    id_table_clear(&ledger->method_by_hash);
    id_table_clear(&ledger->total_by_version);
    g_free(ledger);
}

/* The place of the key's item, which is added as zeros if it is new. */
static unsigned find_item(struct id_table *places, GArray *items, uint64_t key)
{
    uint32_t number = id_table_get(places, key, 0);
    if (!number) {
        number = g_array_set_size(items, items->len + 1)->len;
        id_table_set(places, key, 0, number);
    }
    return number - 1;
}

static struct method_account *find_method(struct ledger *ledger, struct row *row)
{
    unsigned place = find_item(&ledger->method_by_hash, ledger->methods, row->method_key);
    return &g_array_index(ledger->methods, struct method_account, place);
}

static unsigned level_index(struct row *row)
{
    int64_t above_baseline = row_cell(row, SLOT_LEVEL)->integer - BASELINE_LEVEL;
    return (unsigned)CLAMP(above_baseline, 0, LEVELS - 1);
}

/* A total that has fallen was reset, and so all of it is new. */
static void count_new_samples(struct ledger *ledger, struct row *row)
{
    double total = row_cell(row, SLOT_TOTAL)->real;
    if (!(total >= 0 && total <= MOST_SAMPLES))
        return;
    struct method_account *method = find_method(ledger, row);
    int64_t version = row_cell(row, SLOT_VERSION)->integer;
    unsigned known_count = ledger->totals->len;
    unsigned place = find_item(&ledger->total_by_version, ledger->totals, (uint64_t)version);
    double *before = &g_array_index(ledger->totals, double, place);
    if (place == known_count) {
        *before = MIN(method->carried, total);
        method->carried = 0;
        method->version = version;
    }
    row_cell(row, SLOT_SAMPLES)->integer = llround(total < *before ? total : total - *before);
    *before = total;
    if (version == method->version)
        method->total = total;
}

static void start_plan(struct method_account *method, struct row *row, int64_t stamp)
{
    method->started_ts = stamp;
    method->started_level = row_cell(row, SLOT_LEVEL)->integer;
    method->queued_ts = method->scheduled_ts[level_index(row)];
    method->scheduled_ts[level_index(row)] = 0;
}

/* The VM hands the old code's samples to the new code, divided by the expected speedup. */
static void finish_plan(struct ledger *ledger, struct row *row)
{
    struct method_account *method = find_method(ledger, row);
    double gain = ledger->speedups[level_index(row)] / ledger->speedups[method->level_index];
    method->carried = gain > 0 ? (method->carried + method->total) / gain : 0;
    method->total = 0;
    method->version = -1;
    method->level_index = level_index(row);
}

/* Returns when the plan was started, or 0 if the log does not say. */
static int64_t close_plan(struct method_account *method, struct row *row, int64_t stamp)
{
    int64_t started_ts = method->started_ts;
    if (!started_ts)
        return 0;
    method->started_ts = 0;
    row_cell(row, SLOT_LEVEL)->integer = method->started_level;
    if (method->queued_ts)
        row_cell(row, SLOT_QUEUE_WAIT)->integer = MAX(started_ts - method->queued_ts, 0);
    if (row_cell(row, SLOT_DURATION)->integer == NO_FIGURE)
        row_cell(row, SLOT_DURATION)->integer = stamp - started_ts;
    return started_ts;
}

static int64_t complete_compilation(struct ledger *ledger, struct row *row, int64_t stamp)
{
    int64_t started_ts = 0;
    row_cell(row, SLOT_LOGGED)->integer = stamp;
    if (row->is_baseline)
        row_cell(row, SLOT_LEVEL)->integer = BASELINE_LEVEL;
    else
        started_ts = close_plan(find_method(ledger, row), row, stamp);
    int64_t *duration = &row_cell(row, SLOT_DURATION)->integer;
    *duration = CLAMP(*duration, 0, MIN(stamp, DUR_GREATEST));
    return started_ts ? started_ts : stamp - *duration;
}

int64_t ledger_complete(struct ledger *ledger, struct row *row, int64_t stamp)
{
    switch (row->type) {
    case RECORD_SPEEDUP:
        ledger->speedups[level_index(row)] = row_cell(row, SLOT_SPEEDUP)->real;
        break;
    case RECORD_HOTNESS:
        count_new_samples(ledger, row);
        break;
    case RECORD_SCHEDULED:
        find_method(ledger, row)->scheduled_ts[level_index(row)] = stamp;
        break;
    case RECORD_STARTED:
        start_plan(find_method(ledger, row), row, stamp);
        break;
    case RECORD_FINISHED:
        finish_plan(ledger, row);
        break;
    case RECORD_COMPILATION:
        return complete_compilation(ledger, row, stamp);
    default:
        break;
    }
    return stamp;
}
