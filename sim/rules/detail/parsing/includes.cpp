#include <lockstow/sim/core/detail/files/paths.hpp>
#include <lockstow/sim/rules/detail/parsing/composition.hpp>
#include <lockstow/sim/rules/detail/text/words.hpp>

#include <algorithm>
#include <set>

namespace lockstow::content {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_include_depth = 32;

/// Each `*` stands for any text. Names that begin with a dot are left to patterns that do, as editors hide their own
/// files that way.
bool matches_pattern(std::string_view pattern, std::string_view name) {
    if (name.starts_with('.') && !pattern.starts_with('.')) return false;
    const std::string_view head = pattern.substr(0, pattern.find('*'));
    if (!name.starts_with(head)) return false;
    name.remove_prefix(head.size());
    pattern.remove_prefix(head.size() + 1);
    for (std::size_t star = pattern.find('*'); star != std::string_view::npos; star = pattern.find('*')) {
        const std::size_t found = name.find(pattern.substr(0, star));
        if (found == std::string_view::npos) return false;
        name.remove_prefix(found + star);
        pattern.remove_prefix(star + 1);
    }
    return name.ends_with(pattern);
}

/// Adds the files under `at` that the rest of a path names. After a `*`, what does not exist is no error.
Status find_files(const fs::path& at, std::string_view rest, bool after_star, std::vector<std::string>& found) {
    std::error_code failure;
    const std::size_t star = rest.find('*');
    if (star == std::string_view::npos) {
        const fs::path path = rest.empty() ? at : at / path_of(rest);
        if (!after_star || fs::is_regular_file(path, failure)) found.push_back(generic_utf8_of(path));
        return {};
    }
    const std::size_t begin = rest.rfind('/', star) + 1;
    const std::size_t end = std::min(rest.find('/', star), rest.size());
    const fs::path folder = begin == 0 ? at : at / path_of(rest.substr(0, begin));
    if (after_star && !fs::is_directory(folder, failure)) return {};
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, failure);
         !failure && entry != fs::directory_iterator() && found.size() <= limits::content_files;
         entry.increment(failure)) {
        const fs::path name = entry->path().filename();
        if (!matches_pattern(rest.substr(begin, end - begin), utf8_of(name))) continue;
        Status added = find_files(folder / name, rest.substr(std::min(end + 1, rest.size())), true, found);
        if (!added) return added;
    }
    return failure ? Status(file_error(generic_utf8_of(folder), "cannot list", failure)) : Status();
}

/// One name for a file, however it was reached.
std::string identity_of(const std::string& path) {
    std::error_code failure;
    const fs::path whole = fs::canonical(path_of(path), failure);
    return failure ? path : generic_utf8_of(whole);
}

class Includer {
public:
    Includer(Sources& sources, ContentReport& report) : sources_(sources), report_(report) {}

    Result<TomlNode> run(const ContentText& text) {
        Result<TomlNode> tree = parse(text);
        if (!tree || tree->find("include") == nullptr) return tree;
        root_.kind = TomlNode::Kind::table;
        if (const Status added = add(std::move(*tree)); !added) return added.error();
        return std::move(root_);
    }

private:
    Result<TomlNode> parse(const ContentText& text) {
        bytes_ += text.toml.size();
        sources_.texts.push_back(text);
        return parse_toml(text, static_cast<std::uint32_t>(sources_.texts.size() - 1));
    }

    [[nodiscard]] std::string place(const TomlNode& node) const {
        return place_of(sources_.texts[node.layer], node.line);
    }

    [[nodiscard]] Error error_at(const TomlNode& node, std::string cause, ErrorCode code = ErrorCode::bad_text) const {
        return Error{std::move(cause), code}.in("include").in(place(node));
    }

    /// A file's includes come before its own definitions, in the order written.
    Status add(TomlNode file) {
        open_.push_back(identity_of(sources_.texts[file.layer].source));
        seen_.insert(open_.back());
        if (const TomlNode* const list = file.find("include")) {
            if (!sources_.texts[file.layer].is_file) {
                return error_at(*list, "only content that is read from a file can include others");
            }
            if (list->kind != TomlNode::Kind::list) return error_at(*list, "expected a list in [ ]");
            for (const TomlNode& entry : list->children) {
                if (Status included = include(entry); !included) return included;
            }
        }
        open_.pop_back();
        for (TomlNode& section : file.children) {
            if (section.key == "include") continue;
            if (Status joined = join(std::move(section)); !joined) return joined;
        }
        return {};
    }

    Status include(const TomlNode& entry) {
        const std::string& pattern = entry.text;
        if (entry.kind != TomlNode::Kind::text || pattern.empty() || pattern.find('\0') != std::string::npos) {
            return error_at(entry, "expected a file's name in quotes");
        }
        if (pattern.find('\\') != std::string::npos) return error_at(entry, "write / between folders, on every system");
        if (pattern.find("**") != std::string::npos)
            return error_at(entry, "a * stands for one folder; list each depth");
        std::vector<std::string> paths;
        const fs::path folder = path_of(sources_.texts[entry.layer].source).parent_path();
        if (const Status found = find_files(folder, pattern, false, paths); !found) {
            return error_at(entry, found.error().message, found.error().code);
        }
        std::sort(paths.begin(), paths.end());
        if (paths.empty())
            report_.warnings.push_back(error_at(entry, "no file matches " + text::mention(pattern)).message);
        for (const std::string& path : paths) {
            const std::string identity = identity_of(path);
            if (pattern.find('*') == std::string::npos && std::count(open_.begin(), open_.end(), identity) != 0) {
                return error_at(entry, text::mention(path) + " includes this file, so they form a circle");
            }
            if (seen_.contains(identity)) continue;
            if (Status read = read_file(entry, path); !read) return read;
        }
        return {};
    }

    Status read_file(const TomlNode& entry, const std::string& path) {
        if (open_.size() == max_include_depth || seen_.size() == limits::content_files) {
            return error_at(entry,
                            "content may have " + std::to_string(limits::content_files) + " files, " +
                                std::to_string(max_include_depth) + " deep",
                            ErrorCode::over_limit);
        }
        std::error_code failure;
        if (fs::is_other(path_of(path), failure)) return error_at(entry, text::mention(path) + " is not a plain file");
        Result<std::string> toml = text::read_text_file(path, max_content_bytes);
        if (!toml) return error_at(entry, toml.error().message, toml.error().code);
        if (bytes_ + toml->size() > max_content_bytes) {
            return error_at(entry, "together the files are larger than 16 MiB", ErrorCode::over_limit);
        }
        report_.included.push_back(path);
        Result<TomlNode> tree = parse({sources_.files.emplace_back(std::move(*toml)), path, 1, true});
        return tree ? add(std::move(*tree)) : tree.error();
    }

    /// Adds a top-level key, or a top-level table's definitions, to the whole.
    Status join(TomlNode section) {
        const auto twice = [&](const TomlNode& node, const std::string& path, const std::string& other) {
            return Error{"is also defined at " + other, ErrorCode::bad_text}.in(path).in(place(node));
        };
        const bool is_table = section.kind == TomlNode::Kind::table;
        for (std::size_t i = 0; is_table && i < section.children.size(); ++i) {
            const TomlNode& definition = section.children[i];
            const auto [first, is_new] = places_.try_emplace({section.key, definition.key}, place(definition));
            if (!is_new) return twice(definition, section.key + '.' + definition.key, first->second);
        }
        const auto [position, is_new] = sections_.try_emplace(section.key, root_.children.size());
        if (is_new) {
            root_.children.push_back(std::move(section));
            return {};
        }
        TomlNode& whole = root_.children[position->second];
        if (!is_table || whole.kind != TomlNode::Kind::table) {
            return whole.same_value(section) ? Status() : twice(section, section.key, place(whole));
        }
        std::move(section.children.begin(), section.children.end(), std::back_inserter(whole.children));
        return {};
    }

    Sources& sources_;
    ContentReport& report_;
    TomlNode root_;
    std::size_t bytes_ = 0;
    Words open_;
    std::set<std::string> seen_;
    std::map<std::string, std::size_t> sections_;
    std::map<std::pair<std::string, std::string>, std::string> places_;
};

}  // namespace

Result<TomlNode> parse_with_includes(const ContentText& text, Sources& sources, ContentReport& report) {
    return Includer(sources, report).run(text);
}

}  // namespace lockstow::content
