#include "index/sql/plan.h"

#include "index/sql/grouping.h"
#include "index/sql/key_index.h"

/* Guesses, which need only make SQLite put the table that can be probed inside a join. */
enum {
    COMPUTED_ROWS = 1000,
    ROWS_PER_PROBE = 8,
    ROWS_TESTED_PER_STEP = 20
};

static bool can_test(const struct term *term, enum sql_type type, const char *collation)
{
    if (term->comparison == SQLITE_INDEX_CONSTRAINT_ISNULL ||
        term->comparison == SQLITE_INDEX_CONSTRAINT_ISNOTNULL)
        return true;
    if (type == SQL_TEXT)
        return term->comparison == SQLITE_INDEX_CONSTRAINT_LIKE ||
               term->comparison == SQLITE_INDEX_CONSTRAINT_GLOB ||
               term->comparison == SQLITE_INDEX_CONSTRAINT_REGEXP ||
               (term_is_equality(term) && g_ascii_strcasecmp(collation, "BINARY") == 0);
    return type != SQL_NULL &&
           (term_is_equality(term) || term_is_lower_bound(term) || term_is_upper_bound(term));
}

/* SQLite is left to check each term again, so a test need only keep the rows that might pass. */
static void take_terms(struct plan *plan, const struct relation *relation,
                       sqlite3_index_info *request)
{
    for (int i = 0; i < request->nConstraint && plan->term_count < MOST_TERMS; i++) {
        const struct sqlite3_index_constraint *offer = &request->aConstraint[i];
        struct term term = {(unsigned)offer->iColumn, .comparison = offer->op};
        if (!offer->usable || offer->iColumn < 0 ||
            !can_test(&term, binding_column(relation->binding, term.column)->column.type,
                      sqlite3_vtab_collation(request, i)))
            continue;
        sqlite3_value *value = NULL;
        term.varies = offer->op != SQLITE_INDEX_CONSTRAINT_ISNULL &&
                      offer->op != SQLITE_INDEX_CONSTRAINT_ISNOTNULL &&
                      sqlite3_vtab_rhs_value(request, i, &value) != SQLITE_OK;
        if (offer->op == SQLITE_INDEX_CONSTRAINT_REGEXP && value &&
            sqlite3_value_type(value) == SQLITE_TEXT)
            term.pattern = pattern_compile((const char *)sqlite3_value_text(value), PATTERN_REGULAR,
                                           NULL, NULL);
        plan->terms[plan->term_count++] = term;
        request->aConstraintUsage[i].argvIndex = (int)plan->term_count;
    }
}

/* A bit for each varying term of the kind, on the column or on any. */
static uint32_t varying_terms(const struct plan *plan, bool (*is_wanted)(const struct term *),
                              unsigned column)
{
    uint32_t terms = 0;
    for (unsigned i = 0; i < plan->term_count; i++) {
        const struct term *term = &plan->terms[i];
        if (term->varies && is_wanted(term) && (column == NO_COLUMN || term->column == column))
            terms |= 1U << i;
    }
    return terms;
}

/* The varying bounds of a column that has them on both sides. */
static uint32_t window_terms(const struct plan *plan, const struct relation *relation,
                             unsigned column)
{
    uint32_t lower = varying_terms(plan, term_is_lower_bound, column);
    uint32_t upper = varying_terms(plan, term_is_upper_bound, column);
    if (column == relation->time_column && relation->end_column != NO_COLUMN)
        lower |= varying_terms(plan, term_is_lower_bound, relation->end_column);
    return lower && upper ? lower | upper : 0;
}

static bool has_time_window(const struct plan *plan, const struct relation *relation)
{
    return relation->time_column != NO_COLUMN &&
           window_terms(plan, relation, relation->time_column);
}

static uint32_t choose_index_terms(const struct plan *plan, const struct relation *relation)
{
    uint32_t terms = varying_terms(plan, term_is_equality, NO_COLUMN);
    if (terms || has_time_window(plan, relation))
        return terms;
    for (unsigned i = 0; !terms && i < plan->term_count; i++)
        terms = window_terms(plan, relation, plan->terms[i].column);
    return terms;
}

/* Whether the column has so few values that knowing it says little. */
static bool is_coarse(const struct relation *relation, unsigned column)
{
    const struct sql_column *declared = &binding_column(relation->binding, column)->column;
    return declared->is_flag || strcmp(declared->name, "trace_id") == 0 ||
           strcmp(declared->name, "jvm_id") == 0 || strcmp(declared->name, "event_type") == 0;
}

static void estimate(const struct plan *plan, const struct relation *relation,
                     sqlite3_index_info *request)
{
    double total = relation_is_computed(relation) ? COMPUTED_ROWS : (double)relation->row_count;
    double rows = total;
    bool is_probed = has_time_window(plan, relation);
    for (unsigned i = 0; i < plan->term_count; i++) {
        const struct term *term = &plan->terms[i];
        bool is_fine = !is_coarse(relation, term->column);
        rows /= term_is_equality(term) && is_fine ? 8 : 2;
        is_probed |= is_fine && (plan->index_terms >> i & 1);
    }
    if (is_probed)
        rows = MIN(rows, ROWS_PER_PROBE);
    request->estimatedRows = (sqlite3_int64)rows + 1;
    request->estimatedCost = rows + 1 + (is_probed ? 0 : total / ROWS_TESTED_PER_STEP);
}

/* Not for a plain join on a key, where SQLite may ask for an order that it cannot use. */
static bool take_time_order(struct plan *plan, const struct relation *relation,
                            sqlite3_index_info *request)
{
    bool is_bounded = varying_terms(plan, term_is_lower_bound, EVENT_TS) ||
                      varying_terms(plan, term_is_upper_bound, EVENT_TS);
    if (relation_is_computed(relation) || request->nOrderBy != 1 ||
        request->aOrderBy[0].iColumn != EVENT_TS || (plan->index_terms && !is_bounded))
        return false;
    plan->time_direction = request->aOrderBy[0].desc ? -1 : 1;
    request->orderByConsumed = true;
    return true;
}

static void take_keys(struct plan *plan, const struct relation *relation,
                      sqlite3_index_info *request)
{
    if (request->nOrderBy == 0 || request->nOrderBy > MOST_KEYS || plan->index_terms ||
        has_time_window(plan, relation) || relation->binding->needs_row_ids)
        return;
    for (int i = 0; i < request->nOrderBy; i++) {
        if (request->aOrderBy[i].iColumn < 0)
            return;
        plan->keys[i] =
            (struct sort_key){(unsigned)request->aOrderBy[i].iColumn, request->aOrderBy[i].desc};
    }
    plan->key_count = (unsigned)request->nOrderBy;
    request->orderByConsumed = grouping_is_affordable(relation, plan);
    if (!request->orderByConsumed)
        plan->key_count = 0;
}

struct plan *plan_new(const struct relation *relation, sqlite3_index_info *request)
{
    struct plan *plan = g_new0(struct plan, 1);
    plan->used_columns = request->colUsed;
    take_terms(plan, relation, request);
    plan->index_terms = choose_index_terms(plan, relation);
    estimate(plan, relation, request);
    if (!take_time_order(plan, relation, request))
        take_keys(plan, relation, request);
    return plan;
}

void plan_free(struct plan *plan)
{
    for (unsigned i = 0; i < plan->term_count; i++)
        g_clear_pointer(&plan->terms[i].pattern, pattern_free);
    g_clear_pointer(&plan->index, key_index_free);
    g_free(plan);
}
