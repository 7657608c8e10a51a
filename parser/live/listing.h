/*
 * Which files of a followed operand are new. Rotation renames, copies and compresses files, and
 * reuses their inodes, so a file is known by its inode and its first bytes together.
 */
#pragma once

#include "parser/live/tail.h"

struct listing;

/* For a folder, or for a file with those that will succeed it. */
struct listing *listing_new(const char *operand, bool is_folder);
void listing_free(struct listing *listing);

/* Whether listing_find_new() could find anything that it did not find last time. */
bool listing_may_have_news(struct listing *listing, int64_t now);

/* Whether the folder was gone when it was last listed. */
bool listing_is_gone(const struct listing *listing);

/* The paths of the files that are neither among `tails` nor done with, in reading order. */
GPtrArray *listing_find_new(struct listing *listing, const GPtrArray *tails);

/* The paths of all files that there are now. */
GPtrArray *listing_find_all(struct listing *listing);

/* The tail's file is done with, and so is any copy of it. With `is_emptied`, only the copies are.
 */
void listing_retire(struct listing *listing, const struct tail *tail, bool is_emptied);

/* As "gc.log.3" and "gc.log.3.gz" are, and "gc.log" and "gc.log.3.current" are not. */
bool path_is_rotated(const char *path);
bool paths_are_of_one_series(const char *one, const char *other);

/* Of the JVM in whose repository the file is; 0 if it is in none. */
int64_t path_repository_pid(const char *path);
