// A game that keeps its state in its own ECS. One peer has a bug, and the session names the entity, the component and
// the field. The program fails unless it does.

#include "ecs.hpp"

#include <lockstow/net/session.hpp>
#include <lockstow/net/sim_network.hpp>

#include <algorithm>
#include <iostream>

using namespace lockstow;
using namespace std::chrono_literals;

namespace {

/// All that an ECS has to supply: save, load, named hashes, and its fields by name.
class RegistryState final : public Object {
public:
    explicit RegistryState(ecs::Registry& registry) : registry_(registry) {}

    void save(ByteWriter& out) const override { encode(out, registry_); }
    Status load(ByteSpan bytes) override {
        std::optional<ecs::Registry> loaded = decoded<ecs::Registry>(bytes);
        if (!loaded) return Error{"these bytes are no registry"};
        registry_ = std::move(*loaded);
        return {};
    }
    void hash(HashVisitor& visitor) const override {
        visitor.part("Transform", hash_bytes(encoded(registry_.transforms)));
        visitor.part("Health", hash_bytes(encoded(registry_.healths)));
    }
    void visit(FieldVisitor& visitor) const override {
        const auto path = [](ecs::Entity entity, const char* field) {
            return "[" + std::to_string(entity) + "]." + field;
        };
        for (const auto& [entity, transform] : registry_.transforms) {
            visitor.field(path(entity, "Transform.position.x"), transform.position.x);
            visitor.field(path(entity, "Transform.position.y"), transform.position.y);
        }
        for (const auto& [entity, health] : registry_.healths) {
            visitor.field(path(entity, "Health.points"), health.points);
            visitor.field(path(entity, "Health.regeneration"), health.regeneration);
        }
    }

private:
    ecs::Registry& registry_;
};

constexpr Frame bad_frame{90};
constexpr ecs::Entity bad_entity = 7;

class Herd final : public Game {
public:
    explicit Herd(const MatchSetup& /*setup*/) {
        for (ecs::Entity entity = 1; entity <= 20; ++entity) {
            registry_.transforms[entity].position.y = Fixed::from_int(entity);
            if (entity % 2 == 1) registry_.healths[entity] = {};
        }
        store().attach("entity", state_);
    }

    [[nodiscard]] GameInfo info() const override { return {.id = "lockstow.own_ecs"}; }
    void step(const Inputs& inputs) override {
        for (const auto& [player, push] : inputs.as<std::int8_t>()) drift(Fixed::from_ratio(push, 10));
        regenerate();
    }

    bool has_bug = false;

private:
    void drift(Fixed distance) {
        const Savepoint label(store(), "drift");
        for (auto& [entity, transform] : registry_.transforms) transform.position.x += distance;
    }
    void regenerate() {
        const Savepoint label(store(), "regeneration");
        for (auto& [entity, health] : registry_.healths) {
            health.points += health.regeneration;
            if (has_bug && entity == bad_entity && store().frame() == bad_frame) ++health.points;
        }
    }

    ecs::Registry registry_;
    RegistryState state_{registry_};
};

std::optional<Desync> play_until_desync() {
    const MatchSetup setup{.players = 2};
    const std::unique_ptr<Herd> sound = *make_game<Herd>(setup);
    const std::unique_ptr<Herd> faulty = *make_game<Herd>(setup);
    faulty->has_bug = true;

    SimNetwork network(1, {.latency = 40ms, .loss_percent = 5});
    const SessionSettings settings{.delay_frames = 1, .report_folder = ""};
    Session host(*sound, setup, network.add_peer(), settings);
    Session guest(*faulty, setup, network.add_peer(), settings);
    for (Random random = Random::stream(1, "pads"); network.now() < 10s; network.advance(16'667us)) {
        for (Session* session : {&host, &guest}) {
            session->hold(0, bytes_of(random.between<std::int8_t>(-1, 1)));
            session->update(network.now());
        }
        for (const Notice& notice : host.notices()) {
            if (const auto* desync = std::get_if<Desync>(&notice)) return *desync;
        }
    }
    return {};
}

}  // namespace

int main() {
    const std::optional<Desync> desync = play_until_desync();
    std::cout << (desync ? to_string(*desync) : "no desync was noticed") << '\n';
    if (!desync) return 1;

    // The component's own hash differs too, and is listed as `#Health`.
    std::vector<std::string> paths;
    for (const FieldDifference& field : desync->fields) paths.push_back(field.path);
    std::sort(paths.begin(), paths.end());
    const std::vector<std::string> planted{"entity.#Health", "entity[7].Health.points"};
    return desync->frame == bad_frame && paths == planted && desync->cause == "regeneration" ? 0 : 1;
}
