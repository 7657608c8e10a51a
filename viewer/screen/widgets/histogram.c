#include "viewer/screen/widgets/histogram.h"

#include <math.h>

enum {
    FEWEST_BARS = 9,
    WIDEST_BAR = 7
};

int histogram_step(const uint64_t bars[DURATION_BARS], int bar, bool is_rightward)
{
    int step = is_rightward ? 1 : -1;
    for (int next = bar < 0 && !is_rightward ? DURATION_BARS - 1 : bar + step;
         next >= 0 && next < DURATION_BARS; next += step)
        if (bars[next] > 0)
            return next;
    return bar;
}

struct spelling spell_bound(int64_t nanoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; nanoseconds >= 1000 && unit + 1 < G_N_ELEMENTS(units); nanoseconds /= 1000)
        unit++;
    struct spelling bound = spell_integer(NULL, nanoseconds, UNIT_NONE);
    g_strlcat(bound.text, units[unit], sizeof bound.text);
    return bound;
}

void histogram_draw(const uint64_t bars[DURATION_BARS], struct canvas canvas, int cursor)
{
    int first = MAX(histogram_step(bars, -1, true), 0);
    int last = MAX(histogram_step(bars, -1, false), 0);
    int margin = MAX(FEWEST_BARS - (last - first), 0) / 2;
    first = MAX(first - margin, 0);
    last = MIN(last + margin, DURATION_BARS - 1);
    int width = CLAMP(canvas.width / (last - first + 1), 1, WIDEST_BAR);
    struct canvas scale = canvas_take_bottom(&canvas, 1);
    struct canvas counts = canvas;
    canvas_take_top(&canvas, 1);
    uint64_t most = 1;
    for (int bar = first; bar <= last; bar++)
        most = MAX(most, bars[bar]);
    int free_column = 0;
    for (int bar = first; bar <= last; bar++) {
        int left = (bar - first) * width;
        /* The square root lets the rare slow events stand beside the many quick ones. */
        double share = sqrt((double)bars[bar] / (double)most);
        struct spelling count = spell_count((int64_t)bars[bar]);
        int above = canvas.height - (int)ceil(share * canvas.height);
        canvas_bar(canvas, left, MAX(width - 1, 1), share,
                   bar == cursor ? ROLE_ACCENT : ROLE_NUMBER);
        if (bar == cursor)
            canvas_repeat(counts, above, left, MAX(width - 1, 1), ROLE_ACCENT, "▼");
        else if (bars[bar] > 0 && (int)strlen(count.text) < width)
            canvas_text(counts, above, left, ROLE_DIM, count.text);
        if (left >= free_column && (width > 5 || bar % 3 == 1))
            free_column = 1 + canvas_text(scale, 0, left, ROLE_DIM,
                                          spell_bound(duration_bar_start((unsigned)bar)).text);
    }
}
