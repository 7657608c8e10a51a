/* Finds the group of each row. Groups are numbered as they are met. Private to the folder. */
#pragma once

#include "index/table/groups.h"

enum {
    REST_GROUP = 0 /* takes the values that are met once there is room for no more groups */
};

/* What the workers share. It adds each new group, with its key, to `groups`. */
struct group_register;

struct group_register *group_register_new(const struct snapshot *snapshot, struct groups *groups);
void group_register_free(struct group_register *known);

/* For one thread. */
struct classifier;

struct classifier *classifier_new(struct group_register *known, const struct table_column *column);
void classifier_free(struct classifier *classifier);

/*
 * Gives the group of each of the scan's rows, and returns a number that is above all of those. A
 * block must be with one worker at a time.
 */
uint32_t classify_rows(struct classifier *classifier, const struct scan *scan,
                       uint32_t *group_by_row);

typedef struct group_register GroupRegister;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GroupRegister, group_register_free)
