/* The baseline: one rolling row. It has no overflow guard. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define ROLLING_ROW(name, cell, health, far)                                  \
    int64_t name(const cell *cells, size_t rows, size_t cols) {               \
        health *need = malloc(cols * sizeof *need);                           \
        for (size_t col = 0; col < cols; col++) need[col] = far;              \
        need[cols - 1] = 1;                                                   \
        for (size_t row = rows; row-- > 0;) {                                 \
            const cell *values = cells + row * cols;                          \
            health right = far;                                               \
            for (size_t col = cols; col-- > 0;) {                             \
                health onward = need[col] < right ? need[col] : right;        \
                health before = onward - values[col];                         \
                need[col] = right = before > 1 ? before : 1;                  \
            }                                                                 \
        }                                                                     \
        int64_t result = need[0];                                             \
        free(need);                                                           \
        return result;                                                        \
    }

ROLLING_ROW(row_i16, int16_t, int32_t, INT32_MAX)
ROLLING_ROW(row_i32, int32_t, int32_t, INT32_MAX)
ROLLING_ROW(row_i32_wide, int32_t, int64_t, INT64_MAX)
