#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>
#include <lockstow/sim/core/wire.hpp>
#include <lockstow/sim/rules/detail/gate/gate.hpp>
#include <lockstow/sim/rules/detail/patches/load_notes.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

namespace lockstow {

namespace {

/// A row is saved with 8 bytes of key; a child with 4, and at worst 8 more for a parent that has only it.
template <std::size_t RowSize, bool IsChild>
constexpr std::uint64_t max_saved_row_size(const detail::RowAccess<RowSize, IsChild>* /*table*/) {
    return RowSize + (IsChild ? 12 : 8);
}

static_assert(max_saved_row_size(static_cast<decltype(rules::State::ground)*>(nullptr)) >=
                  max_saved_row_size(static_cast<rules::StackTable*>(nullptr)),
              "State::for_each_hashed_table counts every stack as if it lay on the ground");

}  // namespace

World::World(ContentPtr content, const WorldSettings& settings)
    : own_store_(std::make_unique<Store>()),
      gate_(std::make_unique<rules::Gate>(*this, *own_store_, std::move(content), settings)) {
    own_store_->start();
}

World::World(Store& store, ContentPtr content, const WorldSettings& settings)
    : gate_(std::make_unique<rules::Gate>(*this, store, std::move(content), settings)) {}

World::~World() = default;

const Content& World::content() const { return *gate_->state.content; }

const ContentPtr& World::shared_content() const { return gate_->state.content; }

WorldSettings World::settings() const {
    const rules::SettingsRow& row = *gate_->state.settings;
    return {static_cast<std::uint8_t>(row.players), row.seed, row.cheats != 0, row.limits};
}

Store& World::store() const { return gate_->state.store; }

void World::set_predicates(const Predicates* predicates) { gate_->change.predicates = predicates; }

void World::advance() { gate_->advance(); }

Outcome World::apply(const Command& command) { return gate_->apply({}, command); }

Outcome World::apply(Player player, const Command& command) { return gate_->apply(player, command); }

void World::apply_inputs(const Inputs& inputs) { gate_->apply_inputs(inputs); }

Outcome World::apply_logged(const LoggedCommand& logged) {
    if (logged.command) return gate_->apply(logged.player, *logged.command, &logged.answers);
    if (logged.transaction) return gate_->replay_transaction(logged);
    gate_->advance(&logged.answers);
    return {};
}

Preview World::preview(const Command& command) const { return gate_->preview({}, command); }

Preview World::preview(Player player, const Command& command) const { return gate_->preview(player, command); }

Outcome World::run_transaction(const TransactionSettings& settings, const std::function<void(Transaction&)>& body) {
    return gate_->transact(settings, body);
}

Outcome World::try_transaction(const TransactionSettings& settings,
                               const std::function<void(Transaction&)>& body) const {
    return gate_->preview(settings, body);
}

void World::rehearse(const std::function<void()>& plan) { gate_->rehearse(plan); }

Events<Event> World::latest_events() const { return Events<Event>(store().latest_logs().events, gate_->latest_events); }

void World::explain(bool on) {
    gate_->change.explaining = on;
    if (!on) gate_->change.explanations.clear();
}

std::span<const Explanation> World::explanations() const { return gate_->change.explanations; }

std::uint64_t World::max_save_size() const {
    using namespace rules;
    const WorldLimits most = settings().limits;
    std::uint64_t hotbars = 0;
    for (const Kind& kind : content().catalogue().kinds.all()) {
        const auto own = std::count_if(kind.containers.begin(), kind.containers.end(),
                                       [](const Container* one) { return one->spec->hotbar; });
        hotbars = std::max(hotbars, static_cast<std::uint64_t>(own));
    }
    const State& state = gate_->state;
    std::uint64_t size = sizeof(detail::SnapshotHeader) + encoded(store().schema()).size() +
                         store().schema().size() * sizeof(std::uint32_t);
    const auto add = [&](const auto& table, std::uint64_t rows) { size += rows * max_saved_row_size(&table); };
    state.for_each_hashed_table(add, most, hotbars);
    add(state.names, most.actors);
    add(state.made_with, 1);
    for (const auto& domain : content().names()) add(state.content_names, domain.second.size());
    for (const Kind& kind : content().catalogue().kinds.all()) add(state.kind_containers, kind.containers.size());
    for (const Container& one : content().catalogue().containers.all()) add(state.slot_names, one.slots.size());
    return size;
}

Status World::load_actor(ActorId actor, ByteSpan save, const LoadOptions& options) {
    if (const Result<ActorSave> read = ActorSave::from_bytes(save); !read) return read.error();
    const Load command{actor, to_bytes(save)};
    std::vector<LoadNote> notes;
    Outcome outcome;
    rehearse([&] {
        gate_->change.load_notes = &notes;
        outcome = apply(command);
        gate_->change.load_notes = nullptr;
    });
    if (!outcome) {
        return Error{"the load is " + print_outcome(outcome),
                     outcome.refusal == Refusal::no_such_actor ? ErrorCode::not_found : ErrorCode::over_limit};
    }
    if (options.report != nullptr) *options.report = {};
    Status allowed = rules::conclude(std::move(notes), options);
    if (allowed) apply(command);
    return allowed;
}

Status World::check_invariants() const { return rules::check_invariants(gate_->state); }

Status World::check_invariants(ActorId actor) const { return rules::check_invariants(gate_->state, actor); }

}  // namespace lockstow
