#include "viewer/screen/views/flame/names.h"

#include "viewer/output/java_names.h"
#include "viewer/output/safe_text.h"

char *frame_short_name(const struct named_frame *frame, int width)
{
    g_autofree char *raw_class = g_strndup(frame->name, frame->class_length);
    g_autofree char *class = safe_text(raw_class);
    g_autofree char *rest = safe_text(frame->name + frame->class_length + (*class != '\0'));
    if (frame->origin == FRAME_OF_OBJECT)
        return short_class_name(rest, width);
    if (frame->origin == FRAME_OF_THREAD)
        return cut_end(rest, width);
    return short_member_name(class, rest, width);
}
