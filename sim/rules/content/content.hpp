#pragma once

#include <lockstow/sim/core/diff.hpp>
#include <lockstow/sim/rules/content/spec.hpp>

#include <memory>

namespace lockstow {

namespace rules {
struct Catalogue;
}

class Content;
using ContentPtr = std::shared_ptr<const Content>;

inline constexpr std::size_t max_content_bytes = std::size_t{16} << 20U;

/// Some TOML, and where messages should say that it stands.
struct ContentText {
    std::string_view toml;
    std::string source;
    std::uint32_t first_line = 1;  ///< 0 leaves lines out of messages
    bool is_file = false;          ///< `source` is its path. Only then may it `include` other files.
};

/// What checking found. Each message has the file, the line, the key and the cause. A list that was cut short
/// ends by saying so.
struct ContentReport {
    ContentPtr content;  ///< null if there are errors
    std::vector<std::string> errors;
    std::vector<std::string> warnings;
    std::vector<std::string> included;  ///< the path of each file that an `include` brought in

    /// The content, or the errors as one, a line each.
    [[nodiscard]] Result<ContentPtr> result() const;
};

/// Checked content, ready for worlds to use. It never changes, so any number of threads may share it.
class Content {
public:
    /// Checks `spec` and folds its names to lower case. The error lists what is wrong.
    static Result<ContentPtr> build(const ContentSpec& spec);
    /// Parses and checks TOML, which need not outlive the call. `source` names the text in messages.
    static Result<ContentPtr> parse(std::string_view toml, const std::string& source = "content");
    /// The same for a file, with all that it includes. Load content once, and share it among worlds.
    static Result<ContentPtr> read(const std::string& path);
    /// Merges each further text into the first, key by key, and checks the whole.
    static ContentReport(check)(std::span<const ContentText> texts);

    /// A JSON Schema of content files, for completion in editors.
    static std::string schema();
    /// A file's text for `MatchSetup::content`, which needs no other file: as it is written or, if it includes
    /// others, merged with them.
    static Result<std::string> read_text(const std::string& path);

    ~Content();
    Content(const Content&) = delete;
    Content& operator=(const Content&) = delete;

    /// The definitions as plain structs. This, and every reference, view and pointer below, lasts as long as the
    /// content.
    [[nodiscard]] const ContentSpec& spec() const { return spec_; }
    /// TOML that parses to the same content. It does not depend on how the content was written.
    [[nodiscard]] std::string to_toml() const;
    /// What peers compare: equal for contents that play alike. It leaves out `display` and the key bindings.
    [[nodiscard]] Hash hash() const { return hash_; }
    /// The name of every definition, trait and tag.
    [[nodiscard]] const Names& names() const { return names_; }
    /// Empty for an id that the content does not know.
    template <Identifier NameId>
    [[nodiscard]] std::string_view name(NameId id) const {
        return name(NameId::domain, id.value);
    }
    [[nodiscard]] std::string_view name(std::string_view domain, std::uint64_t id) const;
    /// An item's or a container's definition. Null for an unknown id.
    [[nodiscard]] const ItemSpec* item(ItemId id) const;
    [[nodiscard]] const ContainerSpec* container(ContainerId id) const;
    /// A value in an item's `data` or `display`, by its key in any letter case. Null if there is none.
    [[nodiscard]] const ItemValue* data(ItemId id, std::string_view key) const;
    [[nodiscard]] const ItemValue* display(ItemId id, std::string_view key) const;

    /// For the rules' own use.
    [[nodiscard]] const rules::Catalogue& catalogue() const { return *catalogue_; }

private:
    /// `spec` has passed the checks.
    Content(ContentSpec spec, Hash hash);

    ContentSpec spec_;
    Hash hash_;
    Names names_;
    std::unique_ptr<const rules::Catalogue> catalogue_;
};

}  // namespace lockstow
