#include <lockstow/sim/rules/detail/parsing/node.hpp>
#include <lockstow/sim/rules/detail/text/words.hpp>

#include <algorithm>

namespace lockstow::content {
namespace {

std::string key_text(const std::string& key) {
    const bool bare = !key.empty() && key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == key.npos;
    return bare ? key : text::quote(key);
}

void print_value(const Node& node, std::string& out) {
    const bool list = node.kind == Node::Kind::list;
    if (!list && node.kind != Node::Kind::table) {
        out += node.kind == Node::Kind::text ? text::quote(node.text) : node.text;
        return;
    }
    const std::string_view padding = list || node.children.empty() ? "" : " ";
    out.append(list ? "[" : "{").append(padding);
    for (const Node& child : node.children) {
        if (&child != node.children.data()) out += ", ";
        if (!list) out.append(key_text(child.key)).append(" = ");
        print_value(child, out);
    }
    out.append(padding).append(list ? "]" : "}");
}

}  // namespace

const Node* Node::find(std::string_view name) const {
    const auto found = std::find_if(children.begin(), children.end(), [&](const Node& n) { return n.key == name; });
    return found == children.end() ? nullptr : &*found;
}

bool Node::same_value(const Node& other) const {
    return kind == other.kind && key == other.key && text == other.text &&
           std::equal(children.begin(), children.end(), other.children.begin(), other.children.end(),
                      [](const Node& a, const Node& b) { return a.same_value(b); });
}

std::string place_of(const ContentText& text, std::uint32_t line) {
    if (text.first_line == 0 || line == 0) return text.source;
    return text.source + ':' + std::to_string(text.first_line + line - 1);
}

Status merge(Node& table, Node edits, const ContentText& edits_text) {
    for (Node& edit : edits.children) {
        auto* old = const_cast<Node*>(table.find(edit.key));
        if (old == nullptr) {
            table.children.push_back(std::move(edit));
        } else if (edit.kind == Node::Kind::table && old->kind == Node::Kind::table) {
            if (Status merged = merge(*old, std::move(edit), edits_text); !merged) return merged;
        } else if (edit.kind == Node::Kind::table && !edit.braced) {
            return Error{text::mention(edit.key) + " is not written as a table, so set its whole value"}.in(
                place_of(edits_text, edit.line));
        } else {
            *old = std::move(edit);
        }
    }
    return {};
}

std::string print_toml(const Node& root) {
    std::string out;
    const auto print_key = [&](const Node& node) {
        print_value(node, out.append(key_text(node.key)).append(" = "));
        out += '\n';
    };
    for (const Node& node : root.children) {
        if (node.kind != Node::Kind::table) print_key(node);
    }
    for (const Node& section : root.children) {
        if (section.kind != Node::Kind::table) continue;
        for (const Node& definition : section.children) {
            out += "\n[" + section.key + '.' + key_text(definition.key) + "]\n";
            for (const Node& node : definition.children) print_key(node);
        }
    }
    return out;
}

}  // namespace lockstow::content
