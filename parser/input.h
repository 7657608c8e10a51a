/* One TRACE operand (a file, a folder, an archive or "-") as a sequence of batches. */
#pragma once

#include "parser/format.h"

#include <stdatomic.h>

struct input;

/* The regular files that the operand names, in reading order; empty for a pipe or "-". */
GPtrArray *input_list_files(const char *operand, GError **error);

/* Borrows `mask` and `should_stop`, which ends the wait for a silent pipe. Either may be NULL. */
struct input *input_open(const char *operand, const struct type_mask *mask,
                         const atomic_bool *should_stop, GError **error);
void input_close(struct input *input);

/* As format.step, across all the files. Fails if none of them is a trace. */
enum step input_step(struct input *input, struct batch *batch, struct task **task, GError **error);

/* The format of the latest batch, or NULL before the first. */
const char *input_format(const struct input *input);

/* Bytes read so far, as they are on disk. */
uint64_t input_offset(const struct input *input);

typedef struct input Input;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_close)
