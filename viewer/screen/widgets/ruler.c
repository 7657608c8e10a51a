#include "viewer/screen/widgets/ruler.h"

#include "viewer/screen/mouse.h"

#define DAY (86400 * SECOND)

enum {
    LABEL_GAP = 3
};

int decimals_for(int64_t nanoseconds)
{
    int decimals = 9;
    for (; decimals > 0 && nanoseconds >= 10; nanoseconds /= 10)
        decimals--;
    return decimals;
}

/* The next longer round step: 1, 2 and 5 times a power of ten, or what suits a clock. */
static int64_t next_step(int64_t step)
{
    static const int seconds[] = {2,   5,    10,   15,   30,    60,    120,   300,
                                  600, 1800, 3600, 7200, 10800, 21600, 43200, 86400};
    for (size_t i = 0; step >= SECOND && i < G_N_ELEMENTS(seconds); i++)
        if (seconds[i] * SECOND > step)
            return seconds[i] * SECOND;
    int64_t digit = step >= DAY ? step / DAY : step;
    while (digit >= 10)
        digit /= 10;
    return digit == 2 ? step / 2 * 5 : step * 2;
}

/* Exactly, in the largest unit of which the step is at least an eighth. */
static struct spelling spell_byte_tick(int64_t ts, int64_t step)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    int unit = MIN((int)(g_bit_storage((gulong)step) + 2) / 10, (int)G_N_ELEMENTS(units) - 1);
    struct spelling tick;
    g_snprintf(tick.text, sizeof tick.text, "%.15g%s", ldexp((double)ts, -10 * unit), units[unit]);
    return tick;
}

static struct spelling spell_tick(const struct time_style *style, int64_t ts, int64_t step)
{
    if (style->clock == CLOCK_BYTES)
        return spell_byte_tick(ts - ts % step, step);
    if (step < DAY || style->clock != CLOCK_WALL)
        return spell_time(style, ts, decimals_for(step));
    return spell_date(style, ts);
}

/* Within a second or so, hours and minutes are given only once. */
static const char *shorten(const char *label, int64_t step)
{
    const char *seconds = strrchr(label, ':');
    return step < SECOND && seconds ? seconds : label;
}

void ruler_draw(struct canvas canvas, const struct axis *axis, const struct time_style *style)
{
    int64_t step = 1;
    while (step < DUR_GREATEST &&
           (double)step * axis_columns_per_nanosecond(axis) <
               (double)strlen(shorten(spell_tick(style, axis->to, step).text, step)) + LABEL_GAP)
        step = style->clock == CLOCK_BYTES ? 2 * step : next_step(step);
    int64_t local = axis->from + time_style_offset(style, axis->from) * SECOND;
    canvas_repeat(canvas, 1, 0, canvas.width, ROLE_BORDER, "─");
    mouse_offer_axis(canvas, axis);
    int free_column = 0;
    for (int64_t ts = axis->from + ((-local % step) + step) % step; ts < axis->to; ts += step) {
        int column = (int)axis_column(axis, ts);
        struct spelling full = spell_tick(style, ts, step);
        const char *label = free_column > 0 ? shorten(full.text, step) : full.text;
        canvas_text(canvas, 1, column, ROLE_BORDER, "┴");
        if (column >= free_column && column + (int)strlen(label) <= canvas.width)
            free_column = canvas_text(canvas, 0, column, ROLE_DIM, label) + 1;
    }
}
