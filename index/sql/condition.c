#include "index/sql/condition.h"

#include <math.h>

static int64_t saturate(double number)
{
    if (number >= 0x1p63)
        return INT64_MAX;
    return number <= -0x1p63 ? INT64_MIN : (int64_t)number;
}

static void set_range(struct condition *condition, const struct term *term)
{
    struct sql_cell value = condition->value;
    bool is_real = value.type == SQL_REAL;
    /* Rounding an integer cannot carry it past a double that it is compared with. */
    double real = is_real ? value.real : (double)value.integer;
    condition->kind = CONDITION_RANGE;
    if (!term_is_upper_bound(term)) {
        condition->low = real;
        condition->least =
            is_real ? saturate(ceil(real))
                    : saturating_add(value.integer, term->comparison == SQLITE_INDEX_CONSTRAINT_GT);
    }
    if (!term_is_lower_bound(term)) {
        condition->high = real;
        condition->greatest =
            is_real
                ? saturate(floor(real))
                : saturating_add(value.integer, -(term->comparison == SQLITE_INDEX_CONSTRAINT_LT));
    }
}

/* Beside a numeric column, text that spells a number is that number. Other text is greater. */
static void compare_number(struct condition *condition, const struct term *term,
                           sqlite3_value *value)
{
    sqlite3_value *copy =
        sqlite3_value_type(value) == SQLITE_TEXT ? sqlite3_value_dup(value) : NULL;
    int type = sqlite3_value_numeric_type(copy ?: value);
    if (type == SQLITE_INTEGER)
        condition->value = sql_integer(sqlite3_value_int64(copy ?: value));
    else if (type == SQLITE_FLOAT)
        condition->value = sql_real(sqlite3_value_double(copy ?: value));
    sqlite3_value_free(copy);
    if (condition->value.type != SQL_NULL)
        set_range(condition, term);
    else if (!term_is_upper_bound(term))
        condition->kind = CONDITION_NEVER;
}

/* How a number compares with text depends on where it came from, which only SQLite knows. */
static void compare_text(struct condition *condition, const struct term *term, sqlite3_value *value)
{
    if (sqlite3_value_type(value) != SQLITE_TEXT)
        return;
    const unsigned char *bytes = sqlite3_value_text(value);
    size_t length = (size_t)sqlite3_value_bytes(value);
    condition->owned_text = g_memdup2(bytes, length + 1);
    condition->value = sql_text((struct text){condition->owned_text, length});
    if (term_is_equality(term))
        condition->kind = CONDITION_TEXT;
    else if (term->comparison == SQLITE_INDEX_CONSTRAINT_REGEXP)
        condition->kind = term->pattern ? CONDITION_REGEXP : CONDITION_ALWAYS;
    else
        condition->kind =
            term->comparison == SQLITE_INDEX_CONSTRAINT_LIKE ? CONDITION_LIKE : CONDITION_GLOB;
}

struct condition condition_make(const struct term *term, enum sql_type column_type,
                                sqlite3_value *value)
{
    struct condition condition = {.column = term->column,
                                  .pattern = term->pattern,
                                  .least = INT64_MIN,
                                  .greatest = INT64_MAX,
                                  .low = -HUGE_VAL,
                                  .high = HUGE_VAL};
    if (term->comparison == SQLITE_INDEX_CONSTRAINT_ISNULL)
        condition.kind = CONDITION_NULL;
    else if (term->comparison == SQLITE_INDEX_CONSTRAINT_ISNOTNULL)
        condition.kind = CONDITION_NOT_NULL;
    else if (sqlite3_value_type(value) == SQLITE_NULL)
        condition.kind = CONDITION_NEVER;
    else if (column_type == SQL_TEXT)
        compare_text(&condition, term, value);
    else
        compare_number(&condition, term, value);
    return condition;
}

void condition_clear(struct condition *condition)
{
    g_free(condition->owned_text);
}

static bool holds(const struct condition *condition, struct sql_cell cell)
{
    if (cell.type == SQL_NULL || condition->kind == CONDITION_NULL)
        return cell.type == SQL_NULL && condition->kind == CONDITION_NULL;
    if (condition->kind == CONDITION_RANGE && cell.type == SQL_INTEGER)
        return cell.integer >= condition->least && cell.integer <= condition->greatest;
    if (condition->kind == CONDITION_RANGE && cell.type == SQL_REAL)
        return cell.real >= condition->low && cell.real <= condition->high;
    if (condition->kind == CONDITION_NOT_NULL || cell.type != condition->value.type)
        return true;
    if (condition->kind == CONDITION_LIKE)
        return sqlite3_strlike(condition->owned_text, cell.text.bytes, 0) == 0;
    if (condition->kind == CONDITION_GLOB)
        return sqlite3_strglob(condition->owned_text, cell.text.bytes) == 0;
    /* A match that fails is left for SQLite to try again, and to report. */
    if (condition->kind == CONDITION_REGEXP)
        return pattern_match(condition->pattern, cell.text.bytes, cell.text.length, NULL) !=
               MATCH_NO;
    return text_equal(cell.text, condition->value.text);
}

static uint32_t keep_in_range(const struct condition *condition, const struct vector *vector,
                              struct rows rows, uint16_t *list)
{
    const struct unpacker values = vector->view.values;
    const uint64_t least = (uint64_t)condition->least;
    const uint64_t range = (uint64_t)condition->greatest - least;
    uint32_t count = 0;
    for (uint32_t place = 0; place < rows.count; place++) {
        uint32_t row = rows_at(&rows, place);
        list[count] = (uint16_t)row;
        count += unpack(&values, row) - least <= range;
    }
    return count;
}

static uint32_t keep_by_code(const struct condition *condition, struct sql_session *session,
                             const struct vector *vector, struct rows rows, uint16_t *list)
{
    bool is_kept[BLOCK_ROWS];
    bool keeps_any = false;
    for (uint32_t code = 0; code < vector->view.dictionary_size; code++) {
        uint64_t word = column_entry(&vector->view, code);
        keeps_any |= is_kept[code] = holds(condition, reading_cell(session, vector->reading, word));
    }
    const struct unpacker codes = vector->view.values;
    uint32_t count = 0;
    for (uint32_t place = 0; keeps_any && place < rows.count; place++) {
        uint32_t row = rows_at(&rows, place);
        list[count] = (uint16_t)row;
        count += is_kept[unpack(&codes, row)];
    }
    return count;
}

static uint32_t keep_by_cell(const struct condition *condition, struct sql_session *session,
                             const struct vector *vector, struct rows rows, uint16_t *list)
{
    uint32_t count = 0;
    for (uint32_t place = 0; place < rows.count; place++) {
        uint32_t row = rows_at(&rows, place);
        list[count] = (uint16_t)row;
        count += holds(condition, vector_cell(session, vector, row));
    }
    return count;
}

void condition_narrow(const struct condition *condition, struct sql_session *session,
                      const struct vector *vector, struct rows *rows, uint16_t *list)
{
    uint32_t count;
    if (vector_is_uniform(vector))
        count = holds(condition, vector_cell(session, vector, 0)) ? rows->count : 0;
    else if (condition->kind == CONDITION_RANGE && vector->reading->is_plain)
        count = keep_in_range(condition, vector, *rows, list);
    else if (vector->view.dictionary_size > 0 && vector->view.dictionary_size <= rows->count)
        count = keep_by_code(condition, session, vector, *rows, list);
    else
        count = keep_by_cell(condition, session, vector, *rows, list);
    if (count < rows->count)
        *rows = (struct rows){.count = count, .list = list};
}
