#include <lockstow/sim/core/detail/objects/layout.hpp>

#include <algorithm>
#include <map>

namespace lockstow::detail {

namespace {

constexpr std::uint64_t varying_size = UINT64_MAX;
constexpr std::uint64_t largest_object = UINT32_MAX;

bool has_possible_size(const LayoutNode& node) {
    switch (node.kind) {
        case ValueKind::unnamed: return node.size != 0;
        case ValueKind::unsigned_integer:
        case ValueKind::signed_integer: return node.size <= 8 && std::has_single_bit(node.size);
        case ValueKind::boolean: return node.size == 1;
        case ValueKind::fixed: return node.size == 8;
        case ValueKind::floating: return node.size == 4 || node.size == 8;
        default: return node.size == 0;
    }
}

/// The size of one of each node. Nothing if the nodes are not a tree of possible values.
std::optional<std::vector<std::uint64_t>> node_sizes(const std::vector<LayoutNode>& nodes) {
    if (nodes.empty() || nodes[0].count != 1 || nodes[0].descendants != nodes.size() - 1) return {};
    std::vector<std::uint64_t> sizes(nodes.size());
    for (std::size_t index = nodes.size(); index-- > 0;) {
        const LayoutNode& node = nodes[index];
        if (node.count == 0 || !has_possible_size(node) || node.descendants >= nodes.size() - index) return {};
        if (node.kind != ValueKind::group && node.descendants != 0) return {};
        std::uint64_t size = node.kind == ValueKind::text || node.kind == ValueKind::length ? varying_size : node.size;
        const std::size_t end = index + 1 + node.descendants;
        std::size_t child = index + 1;
        for (; child < end; child += 1 + nodes[child].descendants) {
            const bool varies = size == varying_size || sizes[child] == varying_size;
            size = varies ? varying_size : size + sizes[child] * nodes[child].count;
            if (!varies && size > largest_object) return {};
        }
        if (child != end) return {};
        sizes[index] = size;
    }
    return sizes;
}

/// Where a walk stands among the children of one group.
struct WalkLevel {
    std::size_t node;
    std::size_t end;
    std::size_t path_size;
    std::uint64_t repeats_done = 0;
    std::map<std::string_view, std::uint64_t> times_named;
};

ByteSpan read_value(ByteReader& in, const LayoutNode& node) {
    if (node.kind == ValueKind::text) return in.sized();
    if (node.kind != ValueKind::length) return in.bytes(node.size);
    const ByteSpan from = in.rest();
    in.varint();
    return from.first(from.size() - in.rest().size());
}

}  // namespace

Status walk_layout(const ObjectLayout& layout, ByteSpan bytes, const std::function<void(const PlacedValue&)>& visit,
                   const WalkOptions& options) {
    const auto sizes = node_sizes(layout.nodes);
    if (!sizes) return Error{"its layout is malformed", ErrorCode::damaged};
    // A small layout from a file could otherwise ask for any amount of text.
    const std::uint64_t most_work = (std::uint64_t{1} << 30U) + std::uint64_t{1024} * bytes.size();
    std::uint64_t work = 0;
    ByteReader in(bytes);
    std::string path;
    std::vector<WalkLevel> levels{{0, layout.nodes.size(), 0}};
    while (!levels.empty() && in.ok()) {
        WalkLevel& level = levels.back();
        if (level.node == level.end) {
            levels.pop_back();
            continue;
        }
        const std::size_t index = level.node;
        const LayoutNode& node = layout.nodes[index];
        const std::uint64_t size = (*sizes)[index];
        const std::uint64_t repeats = size == 0 ? node.count : 1;
        level.repeats_done += repeats;
        if (level.repeats_done == node.count) {
            level.repeats_done = 0;
            level.node += 1 + node.descendants;
        }
        work += 32 + level.path_size + node.name.size();
        if (work > most_work) return Error{"its fields are too many to name", ErrorCode::over_limit};

        const bool has_step = index != 0 && options.paths != PathStyle::none && node.kind != ValueKind::unnamed;
        const bool is_length = node.kind == ValueKind::length;
        const std::uint64_t ordinal = has_step && !is_length ? level.times_named[node.name] += repeats : 1;
        const std::size_t offset = bytes.size() - in.rest().size();
        if (size == 0 ||
            (size != varying_size && options.wanted && !options.wanted({offset, static_cast<std::size_t>(size)}))) {
            in.bytes(size);
            continue;
        }
        path.resize(level.path_size);
        if (has_step) {
            const bool counted = options.paths == PathStyle::unique || node.name.empty();
            append_step(path, is_length ? "size" : std::string_view(node.name), counted ? ordinal : 1);
        }
        if (node.kind == ValueKind::group) {
            levels.push_back({index + 1, index + 1 + node.descendants, path.size()});
        } else if (const ByteSpan value = read_value(in, node); in.ok()) {
            visit({path, node.kind, offset, value});
        }
    }
    if (!in.done()) return Error{"its bytes do not fit its layout", ErrorCode::damaged};
    return {};
}

bool has_constant_offsets(const ObjectLayout& layout) {
    return std::none_of(layout.nodes.begin(), layout.nodes.end(),
                        [](const LayoutNode& node) { return node.kind == ValueKind::text; });
}

std::vector<ByteRange> unnamed_ranges(const ObjectLayout& layout, ByteSpan bytes) {
    const auto is_unnamed = [](const auto& value) { return value.kind == ValueKind::unnamed; };
    std::vector<ByteRange> ranges;
    if (std::none_of(layout.nodes.begin(), layout.nodes.end(), is_unnamed)) return ranges;
    const auto add = [&](const PlacedValue& value) {
        if (!is_unnamed(value)) return;
        if (ranges.empty() || ranges.back().end() != value.offset) ranges.push_back({value.offset, 0});
        ranges.back().size += value.bytes.size();
    };
    if (!walk_layout(layout, bytes, add, {.paths = PathStyle::none})) return {{0, bytes.size()}};
    return ranges;
}

void append_step(std::string& path, std::string_view name, std::uint64_t ordinal) {
    if (name.empty()) {
        path.append("[").append(std::to_string(ordinal - 1)).append("]");
        return;
    }
    path.append(path.empty() ? "" : ".").append(name);
    if (ordinal > 1) path.append("(").append(std::to_string(ordinal)).append(")");
}

std::string full_path(std::string_view object, std::string_view path) {
    return std::string(object).append(path.empty() || path.front() == '[' ? "" : ".").append(path);
}

void LayoutBuilder::open(std::string_view name) {
    open_.push_back({nodes_.size(), std::exchange(last_closed_, no_node)});
    nodes_.push_back({.name = std::string(name)});
}

void LayoutBuilder::set_value(ValueKind kind, std::size_t size) {
    nodes_.back().kind = kind;
    nodes_.back().size = static_cast<std::uint32_t>(size);
}

void LayoutBuilder::close() {
    const auto [index, sibling] = open_.back();
    open_.pop_back();
    nodes_[index].descendants = static_cast<std::uint32_t>(nodes_.size() - index - 1);
    last_closed_ = index;
    if (sibling == no_node) return;

    const auto at = [&](std::size_t node) { return nodes_.begin() + static_cast<std::ptrdiff_t>(node); };
    const std::uint32_t count = std::exchange(nodes_[sibling].count, 1);
    const bool same = std::equal(at(sibling), at(index), at(index), nodes_.end());
    nodes_[sibling].count = count + (same ? 1 : 0);
    if (!same) return;
    nodes_.resize(index);
    last_closed_ = sibling;
}

void LayoutBuilder::repeat(std::size_t more) { nodes_[last_closed_].count += static_cast<std::uint32_t>(more); }

void LayoutBuilder::add(ValueKind kind, std::size_t size) {
    open({});
    set_value(kind, size);
    close();
}

}  // namespace lockstow::detail
