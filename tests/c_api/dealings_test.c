#include "check.h"

enum { the_hero = 1, the_friend, the_chest, the_smith };

static LockstowGame* new_expedition(void) {
    LockstowContent* content = NULL;
    OK(lockstow_content_read(LOCKSTOW_SOURCE_DIR "/tests/scenarios/expedition/content.toml", &content));
    const LockstowSetup setup = {.players = 2, .content = content};
    LockstowGame* game = NULL;
    OK(lockstow_game_new(NULL, &setup, &game));
    lockstow_content_free(content);
    apply(game, "spawn hero adventurer");
    apply(game, "spawn friend adventurer player 1");
    apply(game, "spawn chest coffer player nobody");
    apply(game, "spawn smith merchant player nobody");
    return game;
}

static bool is(uint32_t refusal, const char* name) { return (int32_t)refusal == lockstow_refusal_named(name); }

static uint64_t count_of(LockstowGame* game, const char* item) {
    uint64_t count = 0;
    OK(lockstow_count(game, the_hero, lockstow_id(item), &count));
    return count;
}

static void holders_show_what_they_hold(void) {
    LockstowGame* game = new_expedition();
    const uint32_t bag = apply(game, "hero give bag").stack;
    apply(game, "hero give brick*2 to satchel[1] in bag");
    size_t size = 0;
    LockstowStack stack;
    OK(lockstow_contents(game, the_hero, bag, &stack, 1, &size));
    CHECK(size == 1 && stack.holder == bag && stack.container == lockstow_id("satchel") && stack.x == 1);
    LockstowContainer held;
    OK(lockstow_held_containers(game, the_hero, bag, &held, 1, &size));
    CHECK(held.id == lockstow_id("satchel") && held.weight_thousandths == 4000);
    FAILS(lockstow_contents(game, the_friend, bag, &stack, 1, &size), LOCKSTOW_NOT_FOUND, "no stack");

    uint32_t refusal = 0;
    OK(lockstow_access(game, the_friend, the_hero, bag, held.id, &refusal));
    CHECK(is(refusal, "not_owner"));
    apply(game, "friend open hero pack");
    OK(lockstow_access(game, the_friend, the_hero, bag, held.id, &refusal));
    CHECK(refusal == 0);
    LockstowOpening opening;
    OK(lockstow_openings(game, the_friend, &opening, 1, &size));
    CHECK(size == 1 && opening.owner == the_hero && opening.container == lockstow_id("pack"));
    CHECK(lockstow_event_kind_is_private((uint32_t)lockstow_event_kind_named("opened")));
    CHECK(!lockstow_event_kind_is_private((uint32_t)lockstow_event_kind_named("dropped")));

    apply(game, "hero drop bag");
    OK(lockstow_ground_contents(game, bag, &stack, 1, &size));
    CHECK(size == 1 && stack.item == lockstow_id("brick") && stack.count == 2);
    OK(lockstow_game_free(game));
}

static void shops_and_trades_can_be_drawn(void) {
    LockstowGame* game = new_expedition();
    apply(game, "hero give gold*40");
    apply(game, "hero give gold*100 to bank");
    uint64_t gold = 0;
    OK(lockstow_spendable(game, the_hero, lockstow_id("gold"), &gold));
    CHECK(gold == 40);
    size_t size = 0;
    LockstowPrice prices[8];
    OK(lockstow_prices(game, the_smith, prices, 8, &size));
    CHECK(size >= 2 && prices[0].sells && !prices[size - 1].sells && prices[0].currency == lockstow_id("gold"));
    OK(lockstow_prices(game, the_chest, prices, 8, &size));
    CHECK(size == 0);

    apply(game, "hero offer gold*7 to friend");
    apply(game, "friend accept hero revision 1");
    LockstowTrade trade;
    OK(lockstow_trades(game, the_hero, &trade, 1, &size));
    CHECK(size == 1 && trade.other == the_friend && trade.revision == 1 && !trade.accepted && trade.other_accepted);
    LockstowOffer offer;
    OK(lockstow_offers(game, the_hero, the_friend, &offer, 1, &size));
    CHECK(size == 1 && offer.count == 7 && offer.stack.count == 40);
    apply(game, "hero accept friend");
    OK(lockstow_trades(game, the_hero, &trade, 1, &size));
    CHECK(size == 0 && count_of(game, "gold") == 133);
    OK(lockstow_game_free(game));
}

static bool keep_sharp_swords(void* context, const LockstowAttempt* attempt) {
    (void)context;
    if (attempt->action != LOCKSTOW_ACTION_DROP || attempt->trait_count != 1) return true;
    CHECK(attempt->actor == the_hero && attempt->owner == the_hero && attempt->stack.item == lockstow_id("sword"));
    return attempt->traits[0].id != lockstow_short_id("sharpness") || attempt->traits[0].value < 5 * LOCKSTOW_FIXED_ONE;
}

static void a_veto_sees_the_stack_and_its_traits(void) {
    LockstowGame* game = new_expedition();
    const LockstowPredicates predicates = {.permits = keep_sharp_swords};
    OK(lockstow_set_predicates(game, &predicates));
    apply(game, "hero give sword with sharpness=9");
    apply(game, "hero give sword with sharpness=1");
    LockstowOutcome outcome;
    OK(lockstow_apply(game, 0, "hero drop pack[0]", &outcome));
    CHECK(is(outcome.refusal, "vetoed"));
    OK(lockstow_apply(game, 0, "hero drop pack[1]", &outcome));
    CHECK(outcome.refusal == 0);
    OK(lockstow_game_free(game));
}

static uint32_t sell_a_herb(void* context, LockstowGame* game) {
    OK(lockstow_apply(game, LOCKSTOW_NOBODY, "hero give herb", NULL));
    OK(lockstow_apply(game, LOCKSTOW_NOBODY, "hero consume gold*10", NULL));
    FAILS(lockstow_advance(game, NULL, 0, NULL), LOCKSTOW_WRONG_STATE, "callbacks");
    FAILS(lockstow_apply_inputs(game, NULL, 0), LOCKSTOW_WRONG_STATE, "transaction");
    return *(const uint32_t*)context;
}

static void a_transaction_is_whole_or_not_at_all(void) {
    LockstowGame* game = new_expedition();
    apply(game, "hero give gold*15");
    OK(lockstow_advance(game, NULL, 0, NULL));
    const uint64_t before = hash_of(game);
    uint32_t verdict = 0;
    const LockstowTransaction deal = {
        .label = "herbalist", .actor = the_hero, .context = &verdict, .body = sell_a_herb};
    LockstowOutcome outcome;
    OK(lockstow_preview_transaction(game, 0, &deal, &outcome));
    CHECK(outcome.refusal == 0 && hash_of(game) == before);

    OK(lockstow_record_start(game, "deal.lsr", 0));
    OK(lockstow_transact(game, 1, &deal, &outcome));
    CHECK(is(outcome.refusal, "not_owner"));
    verdict = (uint32_t)lockstow_refusal_named("not_ready");
    OK(lockstow_transact(game, 0, &deal, &outcome));
    CHECK(outcome.refusal == verdict);
    verdict = 9999;
    FAILS(lockstow_transact(game, 0, &deal, &outcome), LOCKSTOW_BAD_ARGUMENT, "refusal");
    CHECK(count_of(game, "herb") == 0 && count_of(game, "gold") == 15);

    verdict = 0;
    OK(lockstow_transact(game, 0, &deal, NULL));
    OK(lockstow_transact(game, 0, &deal, &outcome));
    CHECK(is(outcome.refusal, "bad_count") && count_of(game, "herb") == 1 && count_of(game, "gold") == 5);
    OK(lockstow_advance(game, NULL, 0, NULL));
    OK(lockstow_record_finish(game));
    uint64_t frames = 0;
    OK(lockstow_verify(NULL, "deal.lsr", &frames));
    CHECK(frames == 1);
    OK(lockstow_game_free(game));
}

void test_dealings(void) {
    holders_show_what_they_hold();
    shops_and_trades_can_be_drawn();
    a_veto_sees_the_stack_and_its_traits();
    a_transaction_is_whole_or_not_at_all();
}
