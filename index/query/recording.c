#include "index/query/recording.h"

#include "index/model/constants.h"
#include "index/query/repeated.h"
#include "index/query/walk.h"

/* Reads one event into the recording. */
struct note {
    struct recording *recording;
    struct constants *constants;
    struct event event;
};

static char *text_of(const struct note *note, const char *name)
{
    const struct field *field = layout_field(note->event.ref->layout, name);
    if (!field || field->kind != FIELD_TEXT)
        return NULL;
    struct text text = constants_text(note->constants, event_value(&note->event, field).bits);
    return text.length > 0 ? g_strndup(text.bytes, text.length) : NULL;
}

static void replace_text(char **text, const char *value)
{
    g_free(*text);
    *text = g_strdup(value);
}

static void note_setting(struct recording *recording, const struct recorded_setting *setting)
{
    const char *name = setting->name;
    const char *value = setting->value;
    if (!*name || !*setting->type || !*value)
        return;
    struct type_settings *settings = g_hash_table_lookup(recording->settings, setting->type);
    if (!settings) {
        settings = g_new0(struct type_settings, 1);
        g_hash_table_insert(recording->settings, g_strdup(setting->type), settings);
    }
    if (strcmp(name, "enabled") == 0)
        settings->state = MAX(settings->state, strcmp(value, "true") == 0 ? SWITCH_ON : SWITCH_OFF);
    else if (strcmp(name, "threshold") == 0)
        replace_text(&settings->threshold, g_ascii_strtod(value, NULL) > 0 ? value : NULL);
    else if (strcmp(name, "period") == 0)
        replace_text(&settings->period, g_ascii_isdigit(*value) ? value : NULL);
}

static void note_command_line(const struct note *note)
{
    struct command_line *line = &g_array_index(note->recording->command_lines, struct command_line,
                                               note->event.ref->jvm_id - 1);
    if (!line->jvm_arguments)
        line->jvm_arguments = text_of(note, "jvmArguments");
    if (!line->java_arguments)
        line->java_arguments = text_of(note, "javaArguments");
}

static void note_loss(const struct note *note)
{
    const struct field *amount = layout_field(note->event.ref->layout, "amount");
    note->recording->losses++;
    if (amount && amount->kind <= FIELD_UNSIGNED)
        note->recording->lost_bytes = saturating_add(
            note->recording->lost_bytes, value_integer(event_value(&note->event, amount)));
}

static const struct {
    const char *pattern;
    void (*read)(const struct note *note);
} readers[] = {
    {"jdk.JVMInformation", note_command_line},
    {"jdk.DataLoss", note_loss},
};

void recording_add_needed_types(struct type_mask *mask)
{
    type_mask_add(mask, "jdk.ActiveSetting");
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        type_mask_add(mask, readers[i].pattern);
}

static void type_settings_free(struct type_settings *settings)
{
    g_free(settings->threshold);
    g_free(settings->period);
    g_free(settings);
}

static void command_line_clear(struct command_line *line)
{
    g_free(line->jvm_arguments);
    g_free(line->java_arguments);
}

struct recording *recording_read(const struct snapshot *snapshot)
{
    struct recording *recording = g_new0(struct recording, 1);
    recording->settings =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)type_settings_free);
    recording->command_lines = g_array_new(false, true, sizeof(struct command_line));
    g_array_set_clear_func(recording->command_lines, (GDestroyNotify)command_line_clear);
    g_array_set_size(recording->command_lines, snapshot->jvms->len);
    g_autoptr(GArray) settings = recorded_settings(snapshot);
    for (unsigned i = 0; i < settings->len; i++)
        note_setting(recording, &g_array_index(settings, struct recorded_setting, i));
    g_autoptr(Constants) constants = constants_new(snapshot);
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        g_autoptr(TypeMask) mask = type_mask_new();
        type_mask_add(mask, readers[i].pattern);
        struct selection selection = SELECT_ALL;
        selection.types = mask;
        g_autoptr(Walk) walk = walk_new(snapshot, &selection, WALK_WINDOW, NULL);
        for (struct note note = {recording, constants, {0}}; walk_next(walk, &note.event);) {
            constants_trim(constants);
            readers[i].read(&note);
        }
    }
    return recording;
}

void recording_free(struct recording *recording)
{
    g_hash_table_unref(recording->settings);
    g_array_unref(recording->command_lines);
    g_free(recording);
}

struct type_settings recording_settings(const struct recording *recording,
                                        const struct event_type *type)
{
    const struct type_settings *settings = g_hash_table_lookup(recording->settings, type->name);
    return settings ? *settings : (struct type_settings){.state = SWITCH_UNKNOWN};
}

const struct event_type *topic_missing_type(const struct topic *topic,
                                            const struct snapshot *snapshot)
{
    const struct event_type *best = NULL;
    for (size_t rank = 0; rank < MOST_TOPIC_TYPES && topic->types[rank]; rank++) {
        for (unsigned i = 0; i < snapshot->types->len; i++) {
            const struct event_type *type = snapshot->types->pdata[i];
            if (strcmp(current_type_name(type->name), topic->types[rank]) != 0)
                continue;
            if (type->count > 0)
                return NULL;
            best = best ? best : type;
        }
    }
    return best;
}
