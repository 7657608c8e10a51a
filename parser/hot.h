/* Hints for the loops that run once per event. */
#pragma once

/* Left to itself the compiler calls these, and so keeps their cursor in memory. */
#define HOT_INLINE static inline __attribute__((always_inline))

/* Compiled twice, and chosen when the program starts: comparing 64-bit lanes takes AVX2. */
#if defined(__x86_64__) && defined(__gnu_linux__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define VECTORIZED __attribute__((target_clones("avx2", "default"), optimize("O3")))
#else
#define VECTORIZED
#endif
