/* One TRACE operand (a file, a folder, an archive or "-") as a sequence of batches. */
#pragma once

#include "parser/format.h"
#include "parser/pipe.h"

struct input;

/* The regular files that the operand names, in reading order; empty for a pipe or "-". */
GPtrArray *input_list_files(const char *operand, GError **error);

/* Borrows `mask` and `should_stop`, which ends the wait for a silent pipe. Either may be NULL. */
struct input *input_open(const char *operand, const struct type_mask *mask,
                         const atomic_bool *should_stop, GError **error);
void input_close(struct input *input);

/* The same for one source that is open already. */
struct input *input_over(struct source *source, const struct type_mask *mask);

/* Opens a file, a pipe or "-". `pipe` must outlive the source; clear it either way. */
struct source *input_open_source(const char *path, struct pipe *pipe, GError **error);

/* As format.step, and at the end it tells of a stream that broke off. */
enum step input_step_reader(struct reader *reader, struct batch *batch, struct task **task,
                            GError **error);

/* Its steps go across all the files, and fail if none of them is a trace. */
struct supply *input_supply(struct input *input);

typedef struct input Input;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_close)
