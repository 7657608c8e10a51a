#include "index/sql/percentiles.h"

#include "index/sql/population.h"
#include "index/sql/session.h"

#include <float.h>
#include <math.h>

struct percentile {
    struct population population;
    double percent;
};

/* The first value's p is the one that counts. */
static bool take_percent(struct percentile *state, sqlite3_value *argument)
{
    state->percent = sqlite3_value_double(argument);
    return sqlite3_value_numeric_type(argument) <= SQLITE_FLOAT && state->percent >= 0 &&
           state->percent <= 100;
}

static void add_value(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    struct percentile *state = sqlite3_aggregate_context(context, sizeof *state);
    int type = sqlite3_value_numeric_type(arguments[0]);
    if (!state || type == SQLITE_NULL)
        return;
    if (state->population.count == 0 && !take_percent(state, arguments[1]))
        sqlite3_result_error(context, "percentile(value, p) needs a p from 0 to 100", -1);
    else if (type == SQLITE_INTEGER)
        population_add_integer(&state->population, sqlite3_value_int64(arguments[0]));
    else if (type == SQLITE_FLOAT)
        population_add_real(&state->population, sqlite3_value_double(arguments[0]));
    else
        sqlite3_result_error(context, "percentile(value, p) needs values that are numbers", -1);
}

/* As on the screen. 99.9% of 1,000 must not round up past 999. */
static struct sql_cell nearest_rank(struct population *population, double percent)
{
    double count = (double)population->count;
    double rank = ceil(percent * count / 100 * (1 - 4 * DBL_EPSILON));
    return population_at(population, (uint64_t)CLAMP(rank, 1, count) - 1);
}

static double real_at(struct population *population, double rank)
{
    struct sql_cell cell = population_at(population, (uint64_t)rank - 1);
    return cell.type == SQL_REAL ? cell.real : (double)cell.integer;
}

/* Ranks count from 1 and stand at p(n + 1), which is the definition that `jfr view` uses. */
static struct sql_cell weibull(struct population *population, double percent)
{
    double count = (double)population->count;
    double rank = CLAMP(percent / 100 * (count + 1), 1, count);
    double below = real_at(population, floor(rank));
    return sql_real(below + (real_at(population, ceil(rank)) - below) * (rank - floor(rank)));
}

static void finish(sqlite3_context *context,
                   struct sql_cell (*definition)(struct population *population, double percent))
{
    struct percentile *state = sqlite3_aggregate_context(context, 0);
    if (!state || state->population.count == 0)
        return;
    session_return(sqlite3_user_data(context), context,
                   definition(&state->population, state->percent));
    if (state->population.has_failed)
        sqlite3_result_error(context, SCRATCH_REFUSAL, -1);
    population_clear(&state->population);
}

static void finish_nearest_rank(sqlite3_context *context)
{
    finish(context, nearest_rank);
}

static void finish_weibull(sqlite3_context *context)
{
    finish(context, weibull);
}

const struct sql_function percentile_functions[] = {
    {"percentile", 2, add_value, finish_nearest_rank},
    {"weibull_percentile", 2, add_value, finish_weibull},
    {0},
};
