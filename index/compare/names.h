/* Names that are the same in every run of a program. */
#pragma once

#include <stdbool.h>

/*
 * The name of a method or class without the numbers that the JVM, javac or a library gave it:
 * "Main$$Lambda$14/0x0000000800c03000.run" becomes "Main$$Lambda.run". `is_generated` tells
 * whether the class is made at run time, and so has no source to blame.
 */
char *stable_code_name(const char *name, bool *is_generated);

/* "pool-3-thread-12" becomes "pool-*-thread-*". */
char *stable_thread_name(const char *name);
