#pragma once

#include <lockstow/lockstow.h>

#include <string.h>

void check_at(bool passed, const char* text, const char* file, int line);
void check_status_at(LockstowStatus actual, LockstowStatus expected, const char* words, const char* file, int line);

#define CHECK(condition) check_at((condition), #condition, __FILE__, __LINE__)
#define OK(call) check_status_at((call), LOCKSTOW_OK, "", __FILE__, __LINE__)
/// The call gives this status, with these words in its message.
#define FAILS(call, status, words) check_status_at((call), (status), (words), __FILE__, __LINE__)

/// The diamond belt's.
const LockstowContent* test_content(void);
/// The rules alone for two players, with the adventurer `hero` as actor 1, in an unfinished frame 0.
LockstowGame* new_rules_game(void);
uint64_t hash_of(LockstowGame* game);
/// Applies a command as the game's own code, and checks that it is not refused.
LockstowOutcome apply(LockstowGame* game, const char* command);

/// A game that adds up its inputs. An input of 1 also gives `hero` a coin and emits an event of type 5.
typedef struct Counter {
    int64_t total;
    uint32_t fault_frame;  ///< if not 0, the total is one too high from this frame on
    bool refuse_loads;
    bool owned;
    void (*in_step)(LockstowGame* game);
} Counter;

/// With a null counter, each game gets one of its own.
LockstowGameType counter_type(Counter* counter);
LockstowGame* new_counter_game(Counter* counter);

void test_rules(void);
void test_built_commands(void);
void test_gear(void);
void test_dealings(void);
void test_games(void);
void test_item_values(void);
void test_patches(void);
void test_structs(void);
void test_sessions(void);
void test_desyncs(void);
void test_arguments(void);
void test_numbers(void);
void test_handles(void);
void test_tables(void);
void test_replays(void);
void test_lobby(void);
void test_pacing(void);
void test_router(void);
