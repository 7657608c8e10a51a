#include "index/query/gauges.h"

struct reading {
    int64_t ts;
    double value;
};

static bool draws_on_type(const struct gauge *gauge, const struct event_type *type)
{
    const struct meaning *meaning = type->meaning;
    return (gauge->counter == COUNTER_NONE ? meaning->is_pause
                                           : meaning->counter == gauge->counter) &&
           (!gauge->series || strcmp(gauge->series, event_type_subject(type)) == 0);
}

bool gauge_draws_on(const struct gauge *gauge, const struct block_ref *ref)
{
    return ref->jvm_id == gauge->jvm_id && draws_on_type(gauge, ref->type);
}

bool gauge_load_spans(const struct gauge *gauge, struct spans *spans, struct scan *scan,
                      const struct block_ref *ref, int64_t from, int64_t to)
{
    if (gauge && !gauge_draws_on(gauge, ref))
        return false;
    bool wants_pauses = gauge && gauge->counter == COUNTER_NONE;
    return (wants_pauses ? spans_load_pauses : spans_load)(spans, scan, ref, from, to, 0);
}

static void raise_to(double *cell, double value)
{
    if (isnan(*cell) || value > *cell)
        *cell = value;
}

static void add_pauses(struct gauge *gauge, const struct axis *axis, const struct spans *spans)
{
    for (uint32_t i = 0; i < spans->count; i++) {
        int64_t end = spans->ts[i] + MAX(spans->dur[i], 0);
        if (spans->state[i] == STATE_NONE || end < axis->from)
            continue;
        double longest = (double)(spans->is_summary ? spans->longest[i] : spans->dur[i]);
        for (unsigned column = axis_column(axis, spans->ts[i]); column <= axis_column(axis, end);
             column++)
            raise_to(&gauge->values[column], longest);
    }
}

struct counter_columns {
    const struct field *fields[2];
    struct column_view views[2];
};

static double read_counter(const struct counter_columns *columns, uint32_t row)
{
    double sum = NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(columns->fields) && columns->fields[i]; i++) {
        struct value value = {columns->fields[i], column_get(&columns->views[i], row)};
        if (!value_is_null(value))
            sum = (isnan(sum) ? 0 : sum) + value_real(value);
    }
    return sum;
}

/* The first and the last reading in a column. Before and after the axis are columns too. */
struct ends {
    struct reading first, last;
};

static void note_reading(struct ends *ends, struct reading reading)
{
    if (isnan(ends->first.value) || reading.ts < ends->first.ts)
        ends->first = reading;
    if (isnan(ends->last.value) || reading.ts >= ends->last.ts)
        ends->last = reading;
}

static void add_readings(struct gauge *gauge, const struct axis *axis, const struct block_ref *ref,
                         struct ends *ends)
{
    struct counter_columns columns = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(columns.fields); i++) {
        const char *name = ref->type->meaning->counter_fields[i];
        const struct field *field = name ? layout_field(ref->layout, name) : NULL;
        if (gauge->series && i == 0)
            field = layout_field_at(ref->layout, COLUMN_FIELDS);
        if (field && !field_is_textual(field)) {
            columns.fields[i] = field;
            columns.views[i] = column_open(ref, ref->block, field->column);
        }
    }
    g_auto(ColumnView) times = column_open(ref, ref->block, COLUMN_TS);
    uint32_t end = column_seek(&times, ref->block->rows, axis->to);
    uint32_t first = MAX(column_seek(&times, end, axis->from), 1) - 1;
    for (uint32_t row = first; row < MIN(end + 1, ref->block->rows); row++) {
        struct reading reading = {(int64_t)column_get(&times, row), read_counter(&columns, row)};
        unsigned place =
            reading.ts < axis->from ? 0 : axis_column(axis, reading.ts) + 1 + (row == end);
        if (place > 0 && row < end)
            raise_to(&gauge->values[place - 1], reading.value);
        if (!isnan(reading.value))
            note_reading(&ends[place], reading);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(columns.views); i++)
        column_close(&columns.views[i]);
}

/* Of the blocks outside the axis, only the nearest on each side matter, so those come first. */
static void add_blocks_of_readings(struct gauge *gauge, const struct axis *axis,
                                   const GPtrArray *refs, struct ends *ends)
{
    const struct reading *before = &ends[0].last;
    const struct reading *after = &ends[axis->columns + 1].first;
    for (unsigned i = 0; i < refs->len; i++) {
        const struct block_ref *ref = refs->pdata[i];
        if (block_last_ts(ref->block) >= axis->from &&
            (isnan(after->value) || block_first_ts(ref->block) < after->ts))
            add_readings(gauge, axis, ref, ends);
    }
    for (unsigned i = refs->len; i-- > 0;) {
        const struct block_ref *ref = refs->pdata[i];
        if (block_last_ts(ref->block) < axis->from &&
            (isnan(before->value) || block_last_ts(ref->block) > before->ts))
            add_readings(gauge, axis, ref, ends);
    }
}

/* A load is the mean since the reading before it, and a heap fills steadily between collections. */
static double value_between(enum counter counter, struct reading before, struct reading after,
                            int64_t ts)
{
    if (counter == COUNTER_CPU)
        return after.value;
    if (counter != COUNTER_HEAP || isnan(after.value) || after.ts <= before.ts)
        return before.value;
    double share = (double)(ts - before.ts) / (double)(after.ts - before.ts);
    return before.value + (after.value - before.value) * share;
}

/* Fills the columns that have no reading, for as long as the JVM was recorded. */
static void fill_gaps(struct gauge *gauge, const struct axis *axis, const struct jvm *jvm,
                      struct ends *ends)
{
    for (unsigned place = axis->columns; place > 0; place--)
        if (isnan(ends[place].first.value))
            ends[place].first = ends[place + 1].first;
    struct reading before = ends[0].last;
    for (unsigned column = 0; column < axis->columns; column++) {
        int64_t ts = axis_time(axis, column);
        if (!isnan(gauge->values[column]))
            before = ends[column + 1].last;
        else if (ts >= jvm->first_ts && ts <= jvm->last_ts)
            gauge->values[column] =
                value_between(gauge->counter, before, ends[column + 1].first, ts);
    }
}

static GPtrArray *find_blocks(const struct gauge *gauge, const struct snapshot *snapshot)
{
    GPtrArray *refs = g_ptr_array_new();
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        unsigned count = draws_on_type(gauge, type) ? type->blocks->len : 0;
        for (unsigned place = 0; place < count; place++)
            if (((const struct block_ref *)type->blocks->pdata[place])->jvm_id == gauge->jvm_id)
                g_ptr_array_add(refs, type->blocks->pdata[place]);
    }
    return refs;
}

static void fill_pauses(struct gauge *gauge, const struct axis *axis, const GPtrArray *refs,
                        struct scan *scan)
{
    g_autofree struct spans *spans = g_new(struct spans, 1);
    int64_t grain = (axis->to - axis->from) / axis->columns / 2;
    for (unsigned i = 0; i < refs->len; i++)
        if (spans_load_pauses(spans, scan, refs->pdata[i], axis->from, axis->to, grain))
            add_pauses(gauge, axis, spans);
}

static void fill_counter(struct gauge *gauge, const struct axis *axis, const GPtrArray *refs,
                         const struct snapshot *snapshot)
{
    g_autofree struct ends *ends = g_new(struct ends, axis->columns + 2);
    for (unsigned place = 0; place < axis->columns + 2; place++)
        ends[place] = (struct ends){.first.value = NAN, .last.value = NAN};
    add_blocks_of_readings(gauge, axis, refs, ends);
    fill_gaps(gauge, axis, &g_array_index(snapshot->jvms, struct jvm, gauge->jvm_id - 1), ends);
}

/* False if the traces have nothing for it. */
static bool fill_gauge(struct gauge *gauge, const struct axis *axis, struct scan *scan)
{
    g_autoptr(GPtrArray) refs = find_blocks(gauge, scan->snapshot);
    if (refs->len == 0)
        return false;
    gauge->values = g_new(double, axis->columns);
    for (unsigned column = 0; column < axis->columns; column++)
        gauge->values[column] = NAN;
    if (gauge->counter == COUNTER_NONE)
        fill_pauses(gauge, axis, refs, scan);
    else
        fill_counter(gauge, axis, refs, scan->snapshot);
    gauge->least = gauge->greatest = NAN;
    for (unsigned column = 0; column < axis->columns; column++) {
        gauge->least = fmin(gauge->least, gauge->values[column]);
        raise_to(&gauge->greatest, gauge->values[column]);
    }
    return true;
}

static void gauge_clear(struct gauge *gauge)
{
    g_free(gauge->values);
}

/* Every gauge that a JVM could have. */
static GArray *list_kinds(const struct snapshot *snapshot)
{
    GArray *kinds = g_array_new(false, false, sizeof(struct gauge));
    for (enum counter counter = COUNTER_NONE; counter < COUNTER_COUNT; counter++)
        if (counter != COUNTER_SERIES)
            g_array_append_val(kinds, (struct gauge){.counter = counter});
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        struct gauge kind = {.counter = COUNTER_SERIES, .series = event_type_subject(type)};
        if (type->meaning->counter == COUNTER_SERIES)
            g_array_append_val(kinds, kind);
    }
    return kinds;
}

GArray *gauges_compute(const struct snapshot *snapshot, const struct axis *axis,
                       struct progress *progress)
{
    g_autoptr(GArray) gauges = g_array_new(false, false, sizeof(struct gauge));
    g_array_set_clear_func(gauges, (GDestroyNotify)gauge_clear);
    g_autoptr(Scan) scan = scan_new(snapshot, &SELECT_ALL);
    g_autoptr(GArray) kinds = list_kinds(snapshot);
    for (uint32_t jvm_id = 1; jvm_id <= snapshot->jvms->len; jvm_id++) {
        for (unsigned i = 0; i < kinds->len; i++) {
            if (progress_is_cancelled(progress))
                return NULL;
            struct gauge gauge = g_array_index(kinds, struct gauge, i);
            gauge.jvm_id = jvm_id;
            if (fill_gauge(&gauge, axis, scan))
                g_array_append_val(gauges, gauge);
        }
    }
    return g_steal_pointer(&gauges);
}
