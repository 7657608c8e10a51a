#include "viewer/output/change_rows.h"

#include "index/compare/wording.h"

#include <math.h>

static struct sql_cell real_cell(double real)
{
    return (struct sql_cell){.type = isfinite(real) ? SQL_REAL : SQL_NULL, .real = real};
}

static struct sql_cell value_cell(const struct change *change, enum side side)
{
    return change->subject == SUBJECT_FLAG ? text_cell(change->texts[side])
                                           : real_cell(change->figures[side]);
}

void changes_write_rows(struct result *result, const struct comparison *comparison)
{
    static const char *const names[] = {"kind",   "subject", "name", "verdict", "significant",
                                        "before", "after",   "unit", "change",  "impact",
                                        "leaf",   "caller",  NULL};
    result_add_names(result, names);
    for (unsigned i = 0; i < comparison->changes->len; i++) {
        const struct change *change = &g_array_index(comparison->changes, struct change, i);
        struct spelling unit = spell_unit(change);
        result_add_row(result,
                       (struct sql_cell[]){
                           text_cell(measure_name(change->measure)),
                           text_cell(change_subject_names[change->subject]),
                           text_cell(change->name), text_cell(verdict_names[change->verdict]),
                           integer_cell(change_is_significant(change)), value_cell(change, BEFORE),
                           value_cell(change, AFTER), text_cell(*unit.text ? unit.text : NULL),
                           real_cell(change->figures[AFTER] / change->figures[BEFORE] - 1),
                           real_cell(change->impact), text_cell(change->leaf),
                           text_cell(change->caller)});
    }
    result_finish(result);
}
