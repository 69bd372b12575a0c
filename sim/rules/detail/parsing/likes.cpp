#include <lockstow/sim/rules/detail/parsing/composition.hpp>
#include <lockstow/sim/rules/detail/text/words.hpp>

#include <algorithm>

namespace lockstow::content {
namespace {

/// About how many bytes a value takes as text.
std::size_t written_size(const TomlNode& node) {
    std::size_t size = node.key.size() + node.text.size() + 4;
    for (const TomlNode& child : node.children) size += written_size(child);
    return size;
}

/// Expands the definitions of one top-level table.
class LikeExpander {
public:
    LikeExpander(TomlNode& section, std::span<const ContentText> texts, std::size_t& copied)
        : section_(section), texts_(texts), copied_(copied) {
        for (TomlNode& definition : section.children) by_name_.emplace(definition.key, &definition);
    }

    /// Follows the chain from `definition` to one that is complete, and then works back.
    Status expand(TomlNode& definition) {
        std::vector<TomlNode*> chain{&definition};
        while (const TomlNode* const like = chain.back()->find("like")) {
            const TomlNode& last = *chain.back();
            if (like->kind != TomlNode::Kind::text) return error_at(last, "expected a name in quotes");
            const auto base = by_name_.find(fold_case(like->text));
            if (base == by_name_.end()) {
                std::vector<std::string_view> names;
                for (const auto& other : by_name_) names.emplace_back(other.first);
                return error_at(last, text::unknown_name(section_.key, fold_case(like->text), names));
            }
            if (chain.size() > by_name_.size()) {
                return error_at(last, "leads back to " + text::mention(last.key) + ", in a circle");
            }
            chain.push_back(base->second);
        }
        for (std::size_t i = chain.size() - 1; i > 0; --i) {
            if (Status copied = inherit(*chain[i - 1], *chain[i]); !copied) return copied;
        }
        return {};
    }

private:
    [[nodiscard]] Error error_at(const TomlNode& definition, std::string cause) const {
        const TomlNode& like = *definition.find("like");
        return Error{std::move(cause), ErrorCode::bad_text}
            .in(section_.key + '.' + definition.key + ".like")
            .in(place_of(texts_[like.layer], like.line));
    }

    Status inherit(TomlNode& definition, const TomlNode& base) {
        copied_ += written_size(base);
        if (copied_ > max_content_bytes) return error_at(definition, "written out, the content is larger than 16 MiB");
        TomlNode own = definition;
        std::erase_if(own.children, [](const TomlNode& node) { return node.key == "like"; });
        definition.children = base.children;
        // An earlier name belongs to one definition only.
        std::erase_if(definition.children, [](const TomlNode& node) { return node.key == "aliases"; });
        for (TomlNode& node : definition.children) node.inherited = true;
        return merge(definition, std::move(own), texts_);
    }

    TomlNode& section_;
    std::span<const ContentText> texts_;
    std::size_t& copied_;
    std::map<std::string, TomlNode*> by_name_;
};

}  // namespace

Status expand_likes(TomlNode& root, std::span<const ContentText> texts) {
    std::size_t copied = 0;
    for (TomlNode& section : root.children) {
        const auto has_like = [](const TomlNode& definition) { return definition.find("like") != nullptr; };
        if (std::none_of(section.children.begin(), section.children.end(), has_like)) continue;
        LikeExpander expander(section, texts, copied);
        for (TomlNode& definition : section.children) {
            if (Status expanded = expander.expand(definition); !expanded) return expanded;
        }
    }
    return {};
}

}  // namespace lockstow::content
