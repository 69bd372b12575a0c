#include <lockstow/replay/detail/compare/layout/object_guess.hpp>

namespace lockstow::detail {

namespace {

/// Puts the members of each struct in the order of their ranks. Elements stay in order, after their list's size.
void sort_by_rank(std::vector<const ObjectMember*>& members, const std::map<std::string, std::size_t>& ranks) {
    const auto rank = [&](const std::string& name) -> std::uint64_t {
        const auto found = ranks.find(name);
        return found != ranks.end() ? found->second : ranks.size();
    };
    std::multimap<std::vector<std::uint64_t>, const ObjectMember*> sorted;
    for (const ObjectMember* member : members) {
        std::vector<std::uint64_t> key;
        for (const ObjectMember::Element& list : member->lists)
            key.insert(key.end(), {rank(list.size_name), list.index});
        key.push_back(rank(member->name));
        sorted.emplace(std::move(key), member);
    }
    members.clear();
    for (const auto& entry : sorted) members.push_back(entry.second);
}

void append_range(Bytes& out, const Bytes& bytes, std::size_t offset, std::size_t size) {
    out.insert(out.end(), bytes.data() + offset, bytes.data() + offset + size);
}

}  // namespace

ObjectGuess::Parts ObjectGuess::take_apart(const Bytes& bytes, const std::vector<ObjectMember>& members) const {
    if (source == Source::whole) return {{}, bytes};
    Parts parts;
    std::vector<const ObjectMember*> kept;
    std::size_t end = 0;
    for (const ObjectMember& member : members) {
        const bool drop = dropped.contains(member.name) ||
                          std::any_of(member.lists.begin(), member.lists.end(),
                                      [&](const auto& list) { return dropped.contains(list.size_name); });
        if (drop && source == Source::unmatched) continue;
        append_range(parts.rest, bytes, end, member.offset - end);
        end = member.offset + member.size;
        if (!drop) kept.push_back(&member);
    }
    append_range(parts.rest, bytes, end, bytes.size() - end);
    if (!ranks.empty()) sort_by_rank(kept, ranks);
    for (const ObjectMember* member : kept) append_range(parts.named, bytes, member->offset, member->size);
    return parts;
}

std::optional<Bytes> ObjectGuess::old_bytes(const Bytes& bytes, const std::vector<ObjectMember>& members) const {
    const Parts parts = take_apart(bytes, members);
    if (source != Source::whole && gaps.empty()) return parts.named;
    std::optional<Bytes> rest = added.remove_from(parts.rest);
    if (!rest || source == Source::whole) return rest;

    std::size_t gaps_size = 0;
    for (const Gap& gap : gaps) gaps_size += gap.size;
    if (source == Source::padding) {
        if (*rest != Bytes(rest->size())) return {};
        rest->resize(gaps_size);
    }
    if (rest->size() != gaps_size || gaps.back().offset + gaps.back().size > parts.named.size() + gaps_size) return {};
    Bytes result;
    std::size_t named_used = 0;
    for (const Gap& gap : gaps) {
        const std::size_t before = gap.offset - result.size();
        append_range(result, parts.named, named_used, before);
        named_used += before;
        append_range(result, *rest, result.size() - named_used, gap.size);
    }
    append_range(result, parts.named, named_used, parts.named.size() - named_used);
    return result;
}

}  // namespace lockstow::detail
