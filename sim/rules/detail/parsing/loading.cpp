#include <lockstow/sim/rules/detail/parsing/input_tables.hpp>
#include <lockstow/sim/rules/detail/parsing/keys.hpp>
#include <lockstow/sim/rules/detail/text/words.hpp>

namespace lockstow {
namespace {

Result<content::TomlNode> merged_tree(std::span<const ContentText> texts) {
    Result<content::TomlNode> root = content::parse_toml(texts.front(), 0);
    for (std::uint32_t layer = 1; root && layer < texts.size(); ++layer) {
        Result<content::TomlNode> edits = content::parse_toml(texts[layer], layer);
        if (!edits) return edits;
        if (const Status merged = content::merge(*root, std::move(*edits), texts[layer]); !merged)
            return merged.error();
    }
    return root;
}

std::string spec_as_toml(const ContentSpec& spec) {
    content::TomlNode root;
    // A codec takes its value by reference for both directions, and leaves it alone when it writes.
    content::content_file(content::TomlCursor(root), const_cast<ContentSpec&>(spec));
    return content::print_toml(root);
}

}  // namespace

Result<ContentPtr> ContentReport::result() const {
    if (!content) return Error{text::join(errors, "\n"), ErrorCode::bad_text};
    return content;
}

ContentReport Content::check(std::span<const ContentText> texts) {
    LOCKSTOW_ASSERT(!texts.empty());
    ContentReport report;
    const Result<content::TomlNode> tree = merged_tree(texts);
    if (!tree) {
        report.errors.push_back(tree.error().message);
        return report;
    }
    content::Reading reading{texts, *tree, report};
    const content::TomlCursor root(reading, *tree, "");
    ContentSpec spec;
    content::content_file(root, spec);
    if (report.errors.empty()) content::check_across_definitions(root, spec);
    if (report.errors.empty()) content::check_input_tables(root, spec.input);
    if (report.errors.empty()) report.content = ContentPtr(new Content(std::move(spec)));
    if (report.content) content::check_bound_commands(root, report.content);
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
    return parse(*toml, path);
}

std::string Content::to_toml() const { return spec_as_toml(spec_); }

Hash Content::hash() const {
    ContentSpec compared = spec_;
    compared.input = {};
    for (auto& item : compared.items) item.second.display.clear();
    return hash_text(spec_as_toml(compared));
}

}  // namespace lockstow
