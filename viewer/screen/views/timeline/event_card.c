#include "viewer/screen/views/timeline/event_card.h"

#include "index/model/column.h"
#include "index/model/describe.h"
#include "index/secrets.h"
#include "viewer/output/safe_text.h"

enum {
    LONGEST_VALUE = 200,
    FIELD_ROWS = 2
};

static uint64_t read_cell(const struct found *event, unsigned column)
{
    g_auto(ColumnView) view = column_open(event->ref, event->ref->block, column);
    return column_get(&view, event->row);
}

static char *make_title(struct constants *constants, const struct time_style *style,
                        const struct found *event)
{
    GString *title = g_string_new(spell_time(style, event->ts, 6).text);
    g_string_append_printf(title, "  %s", type_short_name(event->ref->type->name));
    if (event->dur != 0)
        g_string_append_printf(title, "  %s", spell_span(event->dur).text);
    if (event->feedlet)
        append_readable_value(g_string_append(title, "  "), style, constants,
                              struct_value(read_cell(event, COLUMN_THREAD)));
    return g_string_free(title, false);
}

/* In events such as an environment variable, one field names what the next one holds. */
static char *list_fields(struct constants *constants, const struct time_style *style,
                         const struct found *event, bool shows_secrets)
{
    GString *fields = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *previous = g_strdup("");
    const struct layout *layout = event->ref->layout;
    for (const struct field *field = layout->fields; field < layout->fields + layout->field_count;
         field++) {
        if (field->column < COLUMN_FIELDS)
            continue;
        append_readable_value(g_string_truncate(text, 0), style, constants,
                              (struct value){field, read_cell(event, field->column)});
        const char *name = strcmp(field->name, "value") == 0 ? previous : field->name;
        char *value = shows_secrets || field->kind != FIELD_TEXT
                          ? g_strdup(text->str)
                          : secrets_mask_named(name, text->str);
        size_t shown = text_fitting(value, LONGEST_VALUE);
        if (*value)
            g_string_append_printf(fields, "%s%s=%.*s%s", fields->len > 0 ? "  " : "", field->name,
                                   (int)shown, value, value[shown] ? "…" : "");
        g_free(previous);
        previous = value;
    }
    return g_string_free(fields, false);
}

struct event_card *event_card_new(const struct snapshot *snapshot, const struct time_style *style,
                                  const struct found *event, bool shows_secrets)
{
    g_autoptr(Constants) constants = constants_new(snapshot);
    struct event_card *card = g_new(struct event_card, 1);
    *card = (struct event_card){.title = make_title(constants, style, event),
                                .fields = list_fields(constants, style, event, shows_secrets),
                                .frames = g_ptr_array_new_with_free_func(g_free),
                                .application_frame = -1};
    struct record frames;
    if (!stack_frames(constants, read_cell(event, COLUMN_STACK), &frames))
        return card;
    for (struct frame frame; stack_next_frame(constants, &frames, &frame);) {
        if (card->application_frame < 0 && method_is_application(constants, frame.method))
            card->application_frame = (int)card->frames->len;
        GString *text = g_string_new(NULL);
        describe_frame(constants, &frame, text);
        g_ptr_array_add(card->frames, g_string_free(text, false));
    }
    return card;
}

void event_card_free(struct event_card *card)
{
    g_free(card->title);
    g_free(card->fields);
    g_ptr_array_unref(card->frames);
    g_free(card);
}

/* The application's own frame is the one that matters, so the JDK's above it give way. */
static void draw_frames(const struct event_card *card, struct canvas canvas)
{
    int skipped = MAX(card->application_frame - (canvas.height - 1), 0);
    for (int row = 0; row < canvas.height; row++) {
        int frame = row == 0 && canvas.height > 1 ? 0 : row + skipped;
        if (frame >= (int)card->frames->len)
            return;
        canvas_text(canvas, row, 0, ROLE_DIM, skipped && row == 1 ? "… " : "at ");
        canvas_cell(canvas, row, 3, canvas.width - 3,
                    frame == card->application_frame ? ROLE_ACCENT : ROLE_DIM,
                    card->frames->pdata[frame], FIT_KEEP_END);
    }
}

void event_card_draw(const struct event_card *card, struct canvas canvas)
{
    canvas_rule(canvas_take_top(&canvas, 1), 0, card->title);
    canvas_take_left(&canvas, 1);
    canvas_take_right(&canvas, 1);
    struct canvas room = canvas;
    struct canvas fields =
        canvas_take_top(&room, card->frames->len > 0 ? FIELD_ROWS : canvas.height);
    if (*card->fields)
        canvas_take_top(&canvas,
                        MIN(canvas_paragraph(fields, 0, ROLE_TEXT, card->fields), fields.height));
    draw_frames(card, canvas);
}

char *event_card_text(const struct event_card *card)
{
    GString *text = g_string_new(NULL);
    append_safe_text(text, card->title, strlen(card->title));
    append_safe_text(g_string_append_c(text, '\n'), card->fields, strlen(card->fields));
    for (unsigned i = 0; i < card->frames->len; i++)
        append_safe_text(g_string_append(text, "\n  at "), card->frames->pdata[i],
                         strlen(card->frames->pdata[i]));
    return g_string_free(text, false);
}
