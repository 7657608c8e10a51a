#include "viewer/output/text_table.h"

#include "viewer/output/safe_text.h"

enum {
    HELD_ROWS = 1000,
    HELD_BYTES = 4 << 20,
    GAP = 2,
    NARROWEST_TEXT = 16,
    /* Off a terminal nothing is cut, so a wider cell pushes its own row aside and no other. */
    WIDEST_PADDING = 160
};

struct text_column {
    char *name;
    enum unit unit;
    bool is_flag;
    bool has_text; /* it is then aligned left, and may be shortened */
    int width;
};

enum arrangement {
    ARRANGEMENT_PENDING,
    ARRANGEMENT_GRID,
    ARRANGEMENT_LIST
};

struct text_table {
    struct output *output;
    struct table_style style;
    GArray *columns; /* struct text_column */
    enum arrangement arrangement;
    int spare_width; /* by which a late cell may pass its column before it is shortened */
    /* Rows not yet written: each cell is safe lines, each ended by NUL, and then a CELL_END. */
    GString *held;
    unsigned held_rows;
    uint64_t row_count;
    bool has_written;
    const char **lines; /* per column: the next line of the row being written */
};

#define CELL_END '\n'

static struct text_column *column_at(const struct text_table *table, unsigned column)
{
    return &g_array_index(table->columns, struct text_column, column);
}

struct text_table *text_table_new(struct output *output, const struct table_style *style)
{
    struct text_table *table = g_new(struct text_table, 1);
    *table = (struct text_table){.output = output,
                                 .style = *style,
                                 .columns = g_array_new(false, false, sizeof(struct text_column)),
                                 .held = g_string_new(NULL)};
    return table;
}

void text_table_free(struct text_table *table)
{
    for (unsigned i = 0; i < table->columns->len; i++)
        g_free(column_at(table, i)->name);
    g_array_unref(table->columns);
    g_string_free(table->held, true);
    g_free(table->lines);
    g_free(table);
}

void text_table_add_column(struct text_table *table, const struct sql_column *column)
{
    struct text_column added = {.name = safe_text(column->name),
                                .unit = column->unit,
                                .is_flag = column->is_flag,
                                .has_text = column->type == SQL_TEXT};
    g_array_append_val(table->columns, added);
}

static void hold_line(struct text_table *table, struct text_column *column, const char *bytes,
                      size_t length)
{
    size_t start = table->held->len;
    append_safe_text(table->held, bytes, length);
    if (table->arrangement == ARRANGEMENT_PENDING)
        column->width = MAX(column->width, text_width(table->held->str + start));
    append_bytes(table->held, "", 1);
}

static void hold_text(struct text_table *table, struct text_column *column, struct text text)
{
    column->has_text |= table->arrangement == ARRANGEMENT_PENDING;
    for (size_t done = 0; done < text.length;) {
        const char *line = text.bytes + done;
        const char *newline = memchr(line, '\n', text.length - done);
        size_t length = newline ? (size_t)(newline - line) : text.length - done;
        hold_line(table, column, line, length);
        done += length + 1;
    }
}

static bool needs_date(const struct text_table *table, int64_t ts)
{
    const struct table_style *style = &table->style;
    return !table->output->width || style->is_form ||
           strncmp(spell_date_time(&style->time_style, ts, 0).text,
                   spell_date_time(&style->time_style, style->start_ts, 0).text,
                   strlen("2026-03-01")) != 0;
}

static struct spelling spell_number(const struct text_table *table,
                                    const struct text_column *column, struct sql_cell cell)
{
    if (cell.type == SQL_REAL)
        return spell_real(&table->style.time_style, cell.real, column->unit);
    if (column->is_flag)
        return cell.integer ? (struct spelling){"true"} : (struct spelling){"false"};
    if (unit_is_moment(column->unit) && needs_date(table, cell.integer))
        return spell_date_time(&table->style.time_style, cell.integer, 3);
    return spell_integer(&table->style.time_style, cell.integer, column->unit);
}

static void hold_cell(struct text_table *table, struct text_column *column, struct sql_cell cell)
{
    if (cell.type == SQL_TEXT) {
        hold_text(table, column, cell.text);
    } else if (cell.type != SQL_NULL) {
        struct spelling number = spell_number(table, column, cell);
        hold_line(table, column, number.text, strlen(number.text));
    }
    g_string_append_c(table->held, CELL_END);
}

static int capped_width(const struct text_column *column, int cap)
{
    return column->has_text ? MIN(column->width, cap) : column->width;
}

static int grid_width(const struct text_table *table, int cap)
{
    int width = -GAP;
    for (unsigned i = 0; i < table->columns->len; i++)
        width += capped_width(column_at(table, i), cap) + GAP;
    return width;
}

static int longest_word(const char *name)
{
    g_auto(GStrv) words = g_strsplit(name, " ", -1);
    int longest = 0;
    for (char **word = words; *word; word++)
        longest = MAX(longest, text_width(*word));
    return longest;
}

/* Widens the columns for their names, which may wrap at spaces if the terminal has no room. */
static void make_room_for_names(struct text_table *table)
{
    int natural = -GAP;
    for (unsigned i = 0; i < table->columns->len; i++)
        natural += MAX(column_at(table, i)->width, text_width(column_at(table, i)->name)) + GAP;
    bool wraps = table->output->width && natural > table->output->width;
    for (unsigned i = 0; i < table->columns->len; i++) {
        struct text_column *column = column_at(table, i);
        column->width =
            MAX(column->width, wraps ? longest_word(column->name) : text_width(column->name));
    }
}

/* The widest text columns give way first. A single row is listed rather than shortened. */
static void arrange(struct text_table *table)
{
    make_room_for_names(table);
    int room = table->output->width;
    int cap = room ? room : WIDEST_PADDING;
    while (room && cap > NARROWEST_TEXT && table->held_rows != 1 && grid_width(table, cap) > room)
        cap--;
    bool fits = !room || grid_width(table, table->held_rows == 1 ? room + 1 : cap) <= room;
    bool is_grid = table->held_rows == 0 || (fits && !table->style.is_form);
    table->arrangement = is_grid ? ARRANGEMENT_GRID : ARRANGEMENT_LIST;
    table->spare_width = room ? MAX(room - grid_width(table, cap), 0) : G_MAXINT / 2;
    for (unsigned i = 0; i < table->columns->len; i++)
        column_at(table, i)->width = capped_width(column_at(table, i), cap);
    table->lines = g_new(const char *, table->columns->len);
}

/* Names of classes and methods differ at both ends, so the middle goes. Returns the width. */
static int append_shortened(const struct text_table *table, const char *text, int width)
{
    GString *out = table->output->text;
    const char *ellipsis = table->style.is_ascii ? "..." : "…";
    int room = MAX(width - text_width(ellipsis), 0);
    size_t start = out->len;
    append_bytes(out, text, text_fitting(text, room / 3));
    append_string(out, ellipsis);
    append_string(out, text_tail(text, room - room / 3));
    return text_width(out->str + start);
}

/* `owed` is the padding since the last text, which is written only if more text follows. */
static void append_aligned(const struct text_table *table, const struct text_column *column,
                           const char *text, int *owed)
{
    int width = text_width(text);
    int before = column->has_text ? 0 : MAX(column->width - width, 0);
    *owed += before;
    if (*text) {
        append_spaces(table->output->text, (size_t)*owed);
        *owed = 0;
    }
    if (column->has_text && width > column->width + table->spare_width)
        width = append_shortened(table, text, column->width + table->spare_width);
    else
        append_string(table->output->text, text);
    *owed += MAX(column->width - before - width, 0) + GAP;
}

/* The cell's next line; empty after its last. */
static const char *take_line(const char **cell)
{
    const char *line = *cell;
    if (*line == CELL_END)
        return "";
    *cell += strlen(line) + 1;
    return line;
}

static void write_grid_row(const struct text_table *table)
{
    for (bool has_more = true; has_more;) {
        int owed = 0;
        has_more = false;
        for (unsigned i = 0; i < table->columns->len; i++) {
            append_aligned(table, column_at(table, i), take_line(&table->lines[i]), &owed);
            has_more |= *table->lines[i] != CELL_END;
        }
        append_string(table->output->text, "\n");
    }
}

/* Points `lines` at the cells of the row at `cell`, and returns where the next row is. */
static const char *find_cells(const struct text_table *table, const char *cell)
{
    for (unsigned i = 0; i < table->columns->len; i++, cell++) {
        table->lines[i] = cell;
        while (*cell != CELL_END)
            take_line(&cell);
    }
    return cell;
}

/* Appends the name in the form of a held cell, with a line as long as fits. */
static void append_wrapped_name(GString *cells, const struct text_column *column)
{
    for (const char *rest = column->name; *rest; rest += *rest == ' ') {
        size_t length = text_line_length(rest, column->width);
        append_bytes(cells, rest, length);
        append_bytes(cells, "", 1);
        rest += length;
    }
    g_string_append_c(cells, CELL_END);
}

static void write_header(const struct text_table *table)
{
    GString *out = table->output->text;
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < table->columns->len; i++)
        append_wrapped_name(names, column_at(table, i));
    find_cells(table, names->str);
    write_grid_row(table);
    for (unsigned i = 0; i < table->columns->len; i++) {
        append_spaces(out, i == 0 ? 0 : GAP);
        for (int left = column_at(table, i)->width; left > 0; left--)
            append_string(out, table->style.is_ascii ? "-" : "─");
    }
    append_string(out, "\n");
}

static void write_list_row(const struct text_table *table)
{
    GString *out = table->output->text;
    int indent = 0;
    for (unsigned i = 0; i < table->columns->len; i++)
        indent = MAX(indent, text_width(column_at(table, i)->name) + GAP);
    append_string(out, table->has_written ? "\n" : "");
    for (unsigned i = 0; i < table->columns->len; i++) {
        const char *name = column_at(table, i)->name;
        do {
            const char *line = take_line(&table->lines[i]);
            append_string(out, name);
            append_spaces(out, *line ? (size_t)(indent - text_width(name)) : 0);
            append_string(out, line);
            append_string(out, "\n");
            name = "";
        } while (*table->lines[i] != CELL_END);
    }
}

static void write_held(struct text_table *table)
{
    if (table->arrangement == ARRANGEMENT_PENDING) {
        arrange(table);
        if (table->arrangement == ARRANGEMENT_GRID)
            write_header(table);
    }
    for (const char *cell = table->held->str; table->held_rows > 0; table->held_rows--) {
        cell = find_cells(table, cell);
        if (table->arrangement == ARRANGEMENT_GRID)
            write_grid_row(table);
        else
            write_list_row(table);
        table->has_written = true;
    }
    g_string_truncate(table->held, 0);
}

void text_table_add_row(struct text_table *table, const struct sql_cell *cells)
{
    if (++table->row_count > table->style.most_rows && table->style.most_rows > 0)
        return;
    for (unsigned i = 0; i < table->columns->len; i++)
        hold_cell(table, column_at(table, i), cells[i]);
    table->held_rows++;
    if (table->arrangement != ARRANGEMENT_PENDING || table->held_rows == HELD_ROWS ||
        table->held->len > HELD_BYTES)
        write_held(table);
}

void text_table_finish(struct text_table *table)
{
    unsigned most_rows = table->style.most_rows;
    if (table->row_count > 0 || !table->style.hides_empty)
        write_held(table);
    if (most_rows > 0 && table->row_count > most_rows)
        g_string_append_printf(table->output->text,
                               "(the first %u of %s rows; --format csv gives them all)\n",
                               most_rows, spell_count((int64_t)table->row_count).text);
}
