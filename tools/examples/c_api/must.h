#pragma once

#include <lockstow/lockstow.h>

#include <stdio.h>
#include <stdlib.h>

static inline void must(LockstowStatus status) {
    if (status == LOCKSTOW_OK) return;
    fprintf(stderr, "%s\n", lockstow_error());
    exit(EXIT_FAILURE);
}
