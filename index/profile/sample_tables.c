/* `samples`, and the two kinds of it that are asked for most, which need fewer types read. */
#include "index/model/describe.h"
#include "index/profile/cells.h"
#include "index/profile/samples.h"
#include "index/profile/tables.h"

enum {
    OBJECT_COLUMN = 6
};

static const struct sql_column columns[] = {
    {"ts", SQL_INTEGER, UNIT_EPOCH_NANOSECONDS, .description = "When it was taken or reported"},
    {"kind", SQL_TEXT,
     .description = "cpu, wall, alloc, lock... Weights add up within a kind only"},
    {"weight", SQL_INTEGER, .description = "Samples, bytes or nanoseconds, by its kind"},
    {"thread_name", SQL_TEXT, .description = "Its feedlet's name"},
    {"feedlet_id", SQL_INTEGER, .description = "Joins feedlets.id"},
    {"stack_id", SQL_INTEGER, .description = "Joins frames.stack_id"},
    [OBJECT_COLUMN] = {"object", SQL_TEXT,
                       .description = "What was allocated, locked, read or thrown"},
    ORIGIN_COLUMNS,
};

static void fill_kind(const struct sql_subject *subject, enum sample_kind kind,
                      struct computed_rows *rows)
{
    g_autoptr(SampleWalk) walk =
        sample_walk_new(subject->snapshot, &subject->selection, kind, subject->progress);
    g_autoptr(GString) object = g_string_new(NULL);
    struct sql_cell kind_cell = sql_string(sample_kinds[kind].name);
    uint64_t described = 0;
    for (struct sample sample; sample_walk_next(walk, &sample);) {
        if (sample.object.bits != described && computed_rows_want(rows, OBJECT_COLUMN))
            describe_value(sample_walk_constants(walk), sample.object,
                           g_string_truncate(object, 0));
        described = sample.object.bits;
        const struct sql_cell cells[] = {
            time_cell(sample.ref, sample.ts),
            kind_cell,
            sql_integer(sample.weight),
            name_cell(subject, sample.feedlet),
            id_cell(sample.feedlet),
            id_cell(sample.stack),
            {.type = object->len > 0 ? SQL_TEXT : SQL_NULL, .text = {object->str, object->len}},
            ORIGIN_CELLS(sample.ref, sample.ordinal)};
        computed_rows_add(rows, cells);
    }
}

static void fill_all(const struct sql_subject *subject, struct computed_rows *rows)
{
    for (enum sample_kind kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        if (computed_rows_want_kind(rows, sample_kinds[kind].name))
            fill_kind(subject, kind, rows);
}

static void add_all_types(struct type_mask *mask)
{
    for (enum sample_kind kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        sample_kind_add_types(kind, mask);
}

static void fill_cpu(const struct sql_subject *subject, struct computed_rows *rows)
{
    fill_kind(subject, SAMPLE_CPU, rows);
}

static void add_cpu_types(struct type_mask *mask)
{
    sample_kind_add_types(SAMPLE_CPU, mask);
}

static void fill_alloc(const struct sql_subject *subject, struct computed_rows *rows)
{
    fill_kind(subject, SAMPLE_ALLOC, rows);
}

static void add_alloc_types(struct type_mask *mask)
{
    sample_kind_add_types(SAMPLE_ALLOC, mask);
}

const struct computed_table samples_table = {
    "samples",     "Weighted stacks of every kind of profile",
    columns,       G_N_ELEMENTS(columns),
    add_all_types, fill_all};
const struct computed_table cpu_samples_table = {"cpu_samples", "The samples of kind cpu",
                                                 columns,       G_N_ELEMENTS(columns),
                                                 add_cpu_types, fill_cpu};
const struct computed_table alloc_samples_table = {"alloc_samples", "The samples of kind alloc",
                                                   columns,         G_N_ELEMENTS(columns),
                                                   add_alloc_types, fill_alloc};
