/* The scalar baselines: a rolling row, and the same with several rows a pass, which
 * lets the processor overlap their chains of dependent steps. Health counts from 0,
 * so a subtraction's own flags do the clamping. There is no overflow guard. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* `rare` marks the clamp as a branch that is seldom taken, which shortens the chain. */
#define PASS(cell, health, far, DEPTH, rare)                                       \
    for (; row >= DEPTH; row -= DEPTH) {                                           \
        const cell *values = cells + (row - DEPTH) * cols;                         \
        health right[DEPTH];                                                       \
        for (int k = 0; k < DEPTH; k++) right[k] = far;                            \
        for (size_t col = cols; col-- > 0;) {                                      \
            health margin = below[col];                                            \
            _Pragma("GCC unroll 8") for (int k = DEPTH; k-- > 0;) {                \
                margin = (right[k] < margin ? right[k] : margin) - values[k * cols + col]; \
                if (!rare) {                                                       \
                    margin = margin < 0 ? 0 : margin;                              \
                } else if (__builtin_expect(margin < 0, 0)) {                      \
                    margin = 0;                                                    \
                    __asm__ volatile("");                                          \
                }                                                                  \
                right[k] = margin;                                                 \
            }                                                                      \
            below[col] = margin;                                                   \
        }                                                                          \
    }

#define ROWS(name, cell, health, far, DEPTH, rare)                                 \
    static int64_t name(const cell *cells, size_t rows, size_t cols, void *scratch) { \
        health *restrict below = scratch;                                          \
        for (size_t col = 0; col < cols; col++) below[col] = far;                  \
        below[cols - 1] = 0;                                                       \
        size_t row = rows;                                                         \
        PASS(cell, health, far, DEPTH, rare)                                       \
        PASS(cell, health, far, 2, rare)                                           \
        PASS(cell, health, far, 1, rare)                                           \
        return (int64_t)below[0] + 1;                                              \
    }

/* `PASS` with a depth of 1 leaves no rows to the later ones. */
#define BASELINES(name, cell, health, far)                                         \
    ROWS(name##_0, cell, health, far, 1, 0)                                        \
    ROWS(name##_1, cell, health, far, 1, 1)                                        \
    ROWS(name##_2, cell, health, far, 2, 0)                                        \
    ROWS(name##_3, cell, health, far, 2, 1)                                        \
    ROWS(name##_4, cell, health, far, 4, 0)                                        \
    ROWS(name##_5, cell, health, far, 4, 1)                                        \
    int64_t name(size_t variant, const cell *cells, size_t rows, size_t cols, void *scratch) { \
        int64_t (*const all[])(const cell *, size_t, size_t, void *) = {           \
            name##_0, name##_1, name##_2, name##_3, name##_4, name##_5};           \
        return all[variant](cells, rows, cols, scratch);                           \
    }

BASELINES(rows_i16, int16_t, int32_t, INT32_MAX)
BASELINES(rows_i32, int32_t, int32_t, INT32_MAX)
BASELINES(rows_i32_wide, int32_t, int64_t, INT64_MAX)
