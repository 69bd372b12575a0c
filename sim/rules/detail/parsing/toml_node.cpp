#include <lockstow/sim/rules/detail/parsing/toml_node.hpp>
#include <lockstow/sim/rules/detail/text/words.hpp>

#include <algorithm>

namespace lockstow::content {
namespace {

std::string key_text(const std::string& key) {
    const bool bare = !key.empty() && key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == key.npos;
    return bare ? key : text::quote(key);
}

void print_value(const TomlNode& node, std::string& out) {
    const bool list = node.kind == TomlNode::Kind::list;
    if (!list && node.kind != TomlNode::Kind::table) {
        out += node.kind == TomlNode::Kind::text ? text::quote(node.text) : node.text;
        return;
    }
    const std::string_view padding = list || node.children.empty() ? "" : " ";
    out.append(list ? "[" : "{").append(padding);
    for (const TomlNode& child : node.children) {
        if (&child != node.children.data()) out += ", ";
        if (!list) out.append(key_text(child.key)).append(" = ");
        print_value(child, out);
    }
    out.append(padding).append(list ? "]" : "}");
}

void print_json_value(const TomlNode& node, const std::string& indent, std::string& out) {
    const bool list = node.kind == TomlNode::Kind::list;
    if (!list && node.kind != TomlNode::Kind::table) return print_value(node, out);
    out += list ? '[' : '{';
    for (const TomlNode& child : node.children) {
        out.append(&child != node.children.data() ? ",\n" : "\n").append(indent).append("  ");
        if (!list) out.append(text::quote(child.key)).append(": ");
        print_json_value(child, indent + "  ", out);
    }
    if (!node.children.empty()) out.append("\n").append(indent);
    out += list ? ']' : '}';
}

}  // namespace

std::string print_json(const TomlNode& root) {
    std::string out;
    print_json_value(root, "", out);
    return out + '\n';
}

const TomlNode* TomlNode::find(std::string_view name) const {
    const auto found = std::find_if(children.begin(), children.end(), [&](const TomlNode& n) { return n.key == name; });
    return found == children.end() ? nullptr : &*found;
}

bool TomlNode::same_value(const TomlNode& other) const {
    return kind == other.kind && key == other.key && text == other.text &&
           std::equal(children.begin(), children.end(), other.children.begin(), other.children.end(),
                      [](const TomlNode& a, const TomlNode& b) { return a.same_value(b); });
}

std::string place_of(const ContentText& text, std::uint32_t line) {
    if (text.first_line == 0 || line == 0) return text.source;
    return text.source + ':' + std::to_string(text.first_line + line - 1);
}

Status merge(TomlNode& table, TomlNode edits, std::span<const ContentText> texts) {
    for (TomlNode& edit : edits.children) {
        auto* old = const_cast<TomlNode*>(table.find(edit.key));
        if (old == nullptr) {
            table.children.push_back(std::move(edit));
        } else if (edit.kind == TomlNode::Kind::table && old->kind == TomlNode::Kind::table) {
            if (Status merged = merge(*old, std::move(edit), texts); !merged) return merged;
        } else if (edit.kind == TomlNode::Kind::table && !edit.braced) {
            return Error{text::mention(edit.key) + " is not written as a table, so set its whole value",
                         ErrorCode::bad_text}
                .in(place_of(texts[edit.layer], edit.line));
        } else {
            *old = std::move(edit);
        }
    }
    return {};
}

std::string print_toml(const TomlNode& root) {
    std::string out;
    const auto print_key = [&](const TomlNode& node) {
        print_value(node, out.append(key_text(node.key)).append(" = "));
        out += '\n';
    };
    for (const TomlNode& node : root.children) {
        if (node.kind != TomlNode::Kind::table) print_key(node);
    }
    for (const TomlNode& section : root.children) {
        if (section.kind != TomlNode::Kind::table) continue;
        for (const TomlNode& definition : section.children) {
            out += "\n[" + section.key + '.' + key_text(definition.key) + "]\n";
            for (const TomlNode& node : definition.children) print_key(node);
        }
    }
    return out;
}

}  // namespace lockstow::content
