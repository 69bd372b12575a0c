#include <lockstow/cli/detail/rules/mutator.hpp>
#include <lockstow/sim/rules/actor_save.hpp>
#include <lockstow/sim/rules/detail/text/command_fields.hpp>

namespace lockstow::cli::rules {

/// Gives a field of any type a value that is most often plausible, and now and then at or past a limit.
struct Mutator::Filler {
    const Mutator& source;
    ActorId actor;  ///< of the command
    const World& world = source.world_;
    Random& random = source.random_;

    [[nodiscard]] bool one_in(std::uint64_t cases) const { return random.chance(1, cases); }
    [[nodiscard]] std::uint32_t below(std::uint32_t count) const {
        return static_cast<std::uint32_t>(random.below(count));
    }
    template <class List>
    [[nodiscard]] auto any_of(const List& list) const {
        return list[static_cast<std::size_t>(random.below(list.size()))];
    }
    template <class T>
    [[nodiscard]] T made() const {
        T value{};
        (*this)(&value);
        return value;
    }
    [[nodiscard]] std::uint32_t position() const {
        return one_in(8) ? any_of(std::to_array<std::uint32_t>({63, 64, 255, 256, 4096, 0xFFFF, 0x10000, UINT32_MAX}))
                         : below(6);
    }
    /// One of the actor's stacks, or now and then another's.
    [[nodiscard]] StackView some_stack() const {
        const std::vector<StackView> stacks = world.stacks(one_in(4) ? made<ActorId>() : actor);
        return stacks.empty() ? StackView{} : any_of(stacks);
    }

    template <Identifier NameId>
    void operator()(NameId* id) const {
        const auto known = source.ids_.find(NameId::domain);
        const bool unknown = known == source.ids_.end() || known->second.empty() || one_in(16);
        id->value = static_cast<decltype(id->value)>(unknown ? random.below(2) * 0xBAD : any_of(known->second));
    }
    void operator()(ActorId* id) const {
        const std::vector<ActorId> living = world.actors();
        *id = living.empty() || one_in(8) ? ActorId{below(world.next_actor().value + 1)} : any_of(living);
    }
    void operator()(SpawnerId* id) const { id->value = below(8); }
    void operator()(StackId* id) const {
        const std::uint32_t known = some_stack().id.value;
        id->value = known + below(8) - 4;
    }
    void operator()(Player* player) const {
        *player = one_in(8) ? nobody : Player{static_cast<std::uint8_t>(below(world.settings().players + 1U))};
    }
    void operator()(Slot* slot) const { slot->value = position(); }
    void operator()(bool* flag) const { *flag = !*flag; }
    void operator()(Direction* direction) const { *direction = one_in(2) ? Direction::next : Direction::prev; }
    void operator()(std::uint64_t* number) const { *number = random.next(); }
    void operator()(std::uint32_t* number) const {
        constexpr auto edges = std::to_array<std::uint32_t>(
            {0, 0, limits::frames, limits::count, limits::count + 1, 1U << 31U, UINT32_MAX});
        *number = one_in(3) ? any_of(edges) : below(one_in(2) ? 8 : 120);
    }
    void operator()(Fixed* number) const {
        *number = one_in(8) ? any_of(std::array{Fixed::min(), Fixed::max()})
                            : random.between(Fixed::from_int(-4), Fixed::from_int(4));
    }
    void operator()(Vec2* point) const { *point = {made<Fixed>(), made<Fixed>()}; }
    void operator()(std::string* text) const {
        constexpr auto samples = std::to_array<std::string_view>(
            {"", "state", "state.belt_blocked", "State.Equipment_Blocked", "state.belt_blocked.deeply", "a..b", "-",
             "two words", "\"#\\\n", "wait", "actor2"});
        *text = one_in(16) ? std::string(limits::tag_bytes + 1, 'x') : std::string(any_of(samples));
    }
    void operator()(Address* address) const {
        const std::vector<ContainerId> own = world.containers(actor);
        address->container = own.empty() || one_in(8) ? made<ContainerId>() : any_of(own);
        address->x = position();
        address->y = one_in(3) ? position() : 0;
        address->rotated = one_in(8);
    }
    void operator()(Target* target) const {
        const auto address = made<Address>();
        *target = one_in(2) ? Target(address) : one_in(4) ? Target(Anywhere{}) : Target(address.container);
        if (one_in(4)) *target = target_within(plain_name(*target), made<Within>());
    }
    void operator()(StackRef* stack) const {
        switch (below(6)) {
            case 0: *stack = made<Address>(); break;
            case 1: *stack = made<Slot>(); break;
            case 2: *stack = made<ItemId>(); break;
            case 3: *stack = StackById{made<StackId>(), one_in(2) ? made<ItemId>() : ItemId{}}; break;
            default: *stack = StackRef(some_stack());
        }
        if (one_in(4)) *stack = stack_within(plain_name(*stack), made<Within>());
    }
    void operator()(Within* within) const {
        *within = {};
        if (one_in(2)) return;
        while (one_in(2)) within->in.push_back(plain_name(made<StackRef>()));
        if (one_in(2)) within->of = made<ActorId>();
    }
    void operator()(std::vector<Trait>* traits) const {
        traits->resize(below(3));
        for (Trait& trait : *traits) trait = {made<TraitId>(), made<Fixed>()};
    }
    template <class T>
    void operator()(std::optional<T>* value) const {
        *value = one_in(4) ? std::nullopt : std::optional(made<T>());
    }
    void operator()(SavedAddress* address) const {
        *address = {position(), one_in(3) ? position() : 0, one_in(8), made<TagId>()};
    }

    /// Another actor's save, perhaps with a field changed under a sound checksum, or with a byte damaged.
    void operator()(Bytes* bytes) const {
        *bytes = world.save_actor(made<ActorId>());
        Result<ActorSave> save = ActorSave::from_bytes(*bytes);
        if (!save || save->stacks.empty() || one_in(4)) return;
        if (one_in(4)) {
            (*bytes)[below(static_cast<std::uint32_t>(bytes->size()))] ^= 1U;
            return;
        }
        if (one_in(4)) save->stacks.push_back(any_of(save->stacks));
        if (one_in(4)) save->active_slots.push_back({made<ContainerId>(), made<SavedAddress>()});
        auto archive = [&](auto&&... fields) { ((one_in(6) ? (*this)(&fields.value) : void()), ...); };
        save->stacks[below(static_cast<std::uint32_t>(save->stacks.size()))].serialize(archive);
        *bytes = save->to_bytes();
    }
};

Mutator::Mutator(const World& world, Random& random) : world_(world), random_(random) {
    for (const auto& [domain, names] : world.content().names()) {
        for (const auto& entry : names) ids_[domain].push_back(entry.first);
    }
}

void Mutator::mutate(Command& command) {
    const Filler filler{*this, actor_of(command)};
    const text::CommandFields fields(command);
    std::visit(filler, filler.any_of(fields.all()).pointer);
}

Command Mutator::invent() {
    Command command = text::blank_command(static_cast<std::size_t>(random_.below(std::variant_size_v<Command>)));
    const text::CommandFields fields(command);
    for (const text::CommandFields::Field& field : fields.all()) {
        const bool is_flag = std::holds_alternative<bool*>(field.pointer);
        if (random_.chance(is_flag ? 4 : 7, 8)) std::visit(Filler{*this, actor_of(command)}, field.pointer);
    }
    return command;
}

}  // namespace lockstow::cli::rules
