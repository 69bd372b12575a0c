#include <lockstow/sim/rules/detail/parsing/composition.hpp>
#include <lockstow/sim/rules/detail/parsing/input_tables.hpp>
#include <lockstow/sim/rules/detail/parsing/keys.hpp>
#include <lockstow/sim/rules/detail/text/words.hpp>

namespace lockstow {
namespace {

Result<content::TomlNode> merged_tree(std::span<const ContentText> texts, content::Sources& sources,
                                      ContentReport& report) {
    Result<content::TomlNode> root = content::parse_with_includes(texts.front(), sources, report);
    if (!root) return root;
    for (const ContentText& text : texts.subspan(1)) {
        Result<content::TomlNode> edits = content::parse_with_includes(text, sources, report);
        if (!edits) return edits;
        if (const Status merged = content::merge(*root, std::move(*edits), sources.texts); !merged)
            return merged.error();
    }
    if (const Status expanded = content::expand_likes(*root, sources.texts); !expanded) return expanded.error();
    return root;
}

std::string spec_as_toml(const ContentSpec& spec) {
    content::TomlNode root;
    // A codec takes its value by reference for both directions, and leaves it alone when it writes.
    content::content_file(content::TomlCursor(root), const_cast<ContentSpec&>(spec));
    return content::print_toml(root);
}

/// What may differ between peers is set aside while the rest is written.
Hash compared_hash(ContentSpec& spec) {
    input::InputMap keys = std::exchange(spec.input, {});
    std::vector<std::pair<ItemSpec*, ItemValues>> displays;
    for (auto& [name, item] : spec.items) {
        if (!item.display.empty()) displays.emplace_back(&item, std::exchange(item.display, {}));
    }
    const Hash hash = hash_text(spec_as_toml(spec));
    spec.input = std::move(keys);
    for (auto& [item, display] : displays) item->display = std::move(display);
    return hash;
}

}  // namespace

Result<ContentPtr> ContentReport::result() const {
    if (!content) return Error{text::join(errors, "\n"), ErrorCode::bad_text};
    return content;
}

ContentReport Content::check(std::span<const ContentText> texts) {
    LOCKSTOW_ASSERT(!texts.empty());
    ContentReport report;
    content::Sources sources;
    const Result<content::TomlNode> tree = merged_tree(texts, sources, report);
    if (!tree) {
        report.errors.push_back(tree.error().message);
        return report;
    }
    content::Reading reading{sources.texts, *tree, report};
    const content::TomlCursor root(reading, *tree, "");
    ContentSpec spec;
    content::content_file(root, spec);
    if (report.errors.empty()) content::check_across_definitions(root, spec);
    if (report.errors.empty()) content::warn_of_slips(root, spec);
    if (report.errors.empty()) content::check_input_tables(root, spec.input);
    if (!report.errors.empty()) return report;
    const Hash hash = compared_hash(spec);
    report.content = ContentPtr(new Content(std::move(spec), hash));
    content::check_bound_commands(root, report.content);
    return report;
}

Result<ContentPtr> Content::build(const ContentSpec& spec) {
    // Going by way of the text applies the very checks that a file gets, and shows that a recording can hold it.
    const std::string toml = spec_as_toml(spec);
    return check(std::array{ContentText{toml, "content", 0}}).result();
}

Result<ContentPtr> Content::parse(std::string_view toml, const std::string& source) {
    return check(std::array{ContentText{toml, source}}).result();
}

Result<ContentPtr> Content::read(const std::string& path) {
    const Result<std::string> toml = text::read_text_file(path, max_content_bytes);
    if (!toml) return toml.error();
    return check(std::array{ContentText{*toml, path, 1, true}}).result();
}

Result<std::string> Content::read_text(const std::string& path) {
    Result<std::string> toml = text::read_text_file(path, max_content_bytes);
    if (!toml) return toml;
    const ContentText file{*toml, path, 1, true};
    // Mistakes in a file that stands alone are left for whoever parses it, since not every game's content is TOML.
    const Result<content::TomlNode> alone = content::parse_toml(file, 0);
    if (!alone || alone->find("include") == nullptr) return toml;
    const Result<ContentPtr> whole = check({&file, 1}).result();
    if (!whole) return whole.error();
    return (*whole)->to_toml();
}

std::string Content::schema() {
    content::TomlNode root;
    const content::TomlCursor cursor = content::TomlCursor::to_describe(root);
    cursor.state("$schema", content::TomlNode::Kind::text, "http://json-schema.org/draft-07/schema#");
    cursor.state("title", content::TomlNode::Kind::text, "Lockstow content");
    ContentSpec blank;
    content::content_file(cursor, blank);
    return content::print_json(root);
}

std::string Content::to_toml() const { return spec_as_toml(spec_); }

}  // namespace lockstow
