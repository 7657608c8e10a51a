/* A JVM's use of the processors over time, by several measures. */
#pragma once

#include "index/findings/threads/burst.h"
#include "index/profile/samples.h"

#define CPU_LOAD "jdk.CPULoad"
#define FULL_MACHINE 0.9

struct cpu_use {
    struct series *running;       /* the number of threads that run Java code */
    struct series *visiting;      /* those of them that run in less than half of the range */
    struct series *jvm, *machine; /* shares of the machine */
    double interval;              /* between two samples of a busy thread, in nanoseconds */
};

struct cpu_use cpu_use_measure(struct context *context);
void cpu_use_clear(struct cpu_use *use);

/* The selected CPU samples of the context's JVM. */
struct sample_walk *cpu_samples_open(struct context *context);
bool cpu_samples_next(struct context *context, struct sample_walk *walk, struct sample *sample);

typedef struct cpu_use CpuUse;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CpuUse, cpu_use_clear)
