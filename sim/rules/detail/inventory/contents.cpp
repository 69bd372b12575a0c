#include <lockstow/sim/rules/detail/inventory/contents.hpp>

#include <memory>

namespace lockstow::rules {

namespace {

using ContentsEntry = Contents::Entry;

const Contents* measured(Change& change, StackId outermost, std::span<const ContentsEntry> stacks) {
    ContentsEntry* const copy = change.arena.take<ContentsEntry>(stacks.size());
    std::uninitialized_copy(stacks.begin(), stacks.end(), copy);
    auto* const contents = new (change.arena.take<Contents>(1)) Contents{outermost, {copy, stacks.size()}};
    for (const auto& [id, row] : stacks) {
        contents->weight +=
            std::min(change.state.catalogue.items[row.item].weight * row.count, UINT64_MAX / 2 - contents->weight);
        std::uint32_t depth = 1;
        for (StackId holder = row.holder; holder != outermost; ++depth) {
            holder = std::partition_point(stacks.begin(), stacks.end(), [&](const ContentsEntry& entry) {
                         return entry.id < holder;
                     })->row.holder;
        }
        contents->depth = std::max(contents->depth, depth);
    }
    return contents;
}

}  // namespace

ContentsRow contents_row(const ActorReader& reader, const Stack& stack) {
    const HeldContainerRow& held = *reader.state().held_containers.find(reader.id(), stack->container);
    return {stack->item, held.container, held.holder,  stack->count, static_cast<std::uint32_t>(stack->x),
            stack->y,    stack->rotated, stack->traits};
}

const Contents* Contents::of(ActorEditor& editor, const Stack& holder) {
    Scratch<Entry> found(editor.change.arena);
    for (const Stack& stack : editor.stacks()) {
        if (editor.is_inside(stack->container, holder.key()))
            found.push_back({stack.key(), contents_row(editor, stack)});
    }
    return measured(editor.change, holder.key(), found);
}

const Contents* Contents::on_ground(Change& change, StackId holder) {
    Scratch<Entry> found(change.arena);
    for (const auto& stack : change.state.ground_contents.of(holder)) found.push_back({stack.key(), stack.row});
    return measured(change, holder, found);
}

void unpack(ActorEditor& editor, const Contents& contents, Arrival arrival) {
    const auto place = [](const ContentsEntry& entry) {
        return std::tuple(entry.row.holder, entry.row.container, entry.row.y, entry.row.x);
    };
    Scratch<ContentsEntry> sorted(contents.stacks.begin(), contents.stacks.end(), editor.change.arena);
    // No two stacks have one address, so there are no ties.
    std::sort(sorted.begin(), sorted.end(), [&](const auto& a, const auto& b) { return place(a) < place(b); });

    // Holder by holder, which is stack order.
    Scratch<StackId> holders(1, contents.outermost, editor.change.arena);
    for (std::size_t next = 0; next < holders.size(); ++next) {
        const StackId holder = holders[next];
        for (const Container* container : editor.item_of(editor[holder]).containers) {
            const auto index = editor.container_index(container->id, holder);
            if (!index) return;  // The actor has too many, and the command will be refused.
            auto entry = std::partition_point(sorted.begin(), sorted.end(), [&](const ContentsEntry& one) {
                return std::pair(one.row.holder, one.row.container) < std::pair(holder, container->id);
            });
            for (; entry != sorted.end() && entry->row.holder == holder && entry->row.container == container->id;
                 ++entry) {
                const ContentsRow& from = entry->row;
                StackRow row{.item = from.item, .count = from.count, .traits = from.traits};
                row.locate(
                    {static_cast<std::int16_t>(from.x), static_cast<std::uint8_t>(from.y), *index, from.rotated});
                editor.insert(entry->id, row, arrival);
                if (editor.state().catalogue.items[from.item].is_holder()) holders.push_back(entry->id);
            }
        }
    }
}

bool would_pass_total(const ActorReader& reader, const Item& holder, const Contents& contents) {
    return std::any_of(contents.stacks.begin(), contents.stacks.end(), [&](const ContentsEntry& entry) {
        const Item& item = reader.state().catalogue.items[entry.row.item];
        if (item.max_total == 0) return false;
        std::uint64_t total = reader.total(item.id) + (&item == &holder ? 1 : 0);
        for (const ContentsEntry& other : contents.stacks) total += other.row.item == item.id ? other.row.count : 0;
        return total > item.max_total;
    });
}

}  // namespace lockstow::rules
