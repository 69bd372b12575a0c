#include <lockstow/scenario/detail/scenario.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <boost/test/unit_test.hpp>

#include <clocale>
#include <filesystem>
#include <fstream>
#include <random>

BOOST_AUTO_TEST_SUITE(files_as_people_save_them)

using namespace lockstow;

constexpr std::string_view clean_content = R"(# Zoë's things
[item."épée"]
weight = 1234.5
traits = { edge = [0.25, 1500.75] }
[container.pack]
[actor.knight]
containers = ["pack"]
)";
constexpr std::string_view clean_scenario = R"(content "été/épée.toml"
spawn zoë knight at 1000.5 -2
zoë give épée
zoë tag "state.gelé"
expect hash = 0000000000000000
)";

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result(text);
    for (std::size_t at = result.find(from); at != std::string::npos; at = result.find(from, at + to.size())) {
        result.replace(at, from.size(), to);
    }
    BOOST_REQUIRE(result != text);
    return result;
}

std::string as_utf16(std::string_view ascii) {
    std::string result = "\xFF\xFE";
    for (const char letter : ascii) result.append({letter, '\0'});
    return result;
}

struct Folder {
    Folder() { std::filesystem::create_directories(root / u8"été"); }
    ~Folder() {
        std::error_code ignored;
        std::filesystem::remove_all(root, ignored);
    }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;

    /// The hash that the scenario ends on, or the error.
    [[nodiscard]] std::string outcome(std::string_view toml, std::string_view lines) const {
        std::ofstream(root / u8"été" / u8"épée.toml", std::ios::binary) << toml;
        std::ofstream(root / u8"scène.scn", std::ios::binary) << lines;
        const auto read = scenario::Scenario::read(utf8_of(root / u8"scène.scn"));
        if (!read) return read.error().message;
        const auto ran = scenario::run_case(*read, read->cases.front());
        return ran ? ran->value().actual : ran.error().message;
    }
    void expect_message(std::string_view toml, std::string_view lines, std::string_view part) const {
        const std::string message = outcome(toml, lines);
        BOOST_TEST(message.find(part) != std::string::npos, message << " says " << part);
    }

    std::filesystem::path root =
        std::filesystem::temp_directory_path() / ("lockstow-typing-" + std::to_string(std::random_device()()));
};

BOOST_FIXTURE_TEST_CASE(harmless_differences_give_the_same_hash, Folder) {
    const std::string hash = outcome(clean_content, clean_scenario);
    BOOST_REQUIRE_EQUAL(hash.size(), 16U);
    const std::vector<std::pair<std::string_view, std::string_view>> changes{
        {"\n", "\r\n"},       {"\n", " \t\n\n"},    {" = ", "\t=\t"},
        {"knight", "KNIGHT"}, {"pée\"]", "PÉE\"]"}, {"e épée", "e ÉPÉE"}};
    for (const auto& [from, to] : changes) {
        const auto changed = [&, from = from, to = to](std::string_view text) {
            return text.find(from) != std::string_view::npos ? replaced(text, from, to) : std::string(text);
        };
        BOOST_TEST(outcome(changed(clean_content), changed(clean_scenario)) == hash);
    }
    const std::string mark = "\xEF\xBB\xBF";
    BOOST_TEST(outcome(mark + std::string(clean_content), mark + std::string(clean_scenario)) == hash);
    BOOST_TEST(outcome(clean_content, replaced(clean_scenario, "\n", "\r")) == hash);
    BOOST_TEST(outcome(replaced(clean_content, "1234.5", "1234.25"), replaced(clean_scenario, "0.5", "0.25")) != hash);
}

BOOST_FIXTURE_TEST_CASE(the_programs_locale_makes_no_difference, Folder) {
    struct German final : std::numpunct<char> {
        [[nodiscard]] char do_decimal_point() const override { return ','; }
        [[nodiscard]] char do_thousands_sep() const override { return '.'; }
        [[nodiscard]] std::string do_grouping() const override { return "\3"; }
    };
    const auto everything = [&] {
        return outcome(clean_content, clean_scenario) + (*Content::parse(clean_content))->to_toml();
    };
    const std::string usual = everything();
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new German));
    // The C library's locale is a separate one, and can be changed only to one that is installed.
    if (std::setlocale(LC_ALL, "de_DE.UTF-8") == nullptr) BOOST_TEST_MESSAGE("the C library has no German locale");
    const std::string german = everything();
    std::locale::global(before);
    BOOST_TEST(german == usual);
}

BOOST_FIXTURE_TEST_CASE(mistyped_content_is_told_the_cause, Folder) {
    const std::vector<std::array<std::string_view, 3>> cases{
        {R"("pack")", "“pack”",
         "toml:7: Error while parsing value: could not determine value type; this line has a curly"},
        {"weight =", "weight\xC2\xA0=", "no-break space"},
        {R"("pack")", "\"pack\xC2\xA0\"", "no-break space"},
        {"1234.5", "1234,5", "a decimal is written with a point"},
        {"0.25", "−0.25", "typographic minus"},
        {R"("épée")", "épée", "needs quotes"},
        {"é", "\xE9", "save the file as UTF-8"},
        {"é", "e\xCC\x81", "the second has an accent stored apart from its letter"},
        {R"("pack")", "\"pack\xE2\x80\x8B\"", "the first has an invisible character"},
    };
    for (const auto& [from, to, part] : cases) expect_message(replaced(clean_content, from, to), clean_scenario, part);
    expect_message(as_utf16("[item.a]"), clean_scenario, "épée.toml: this is not UTF-8 text");
}

BOOST_FIXTURE_TEST_CASE(a_mistyped_scenario_is_told_the_cause, Folder) {
    const std::vector<std::array<std::string_view, 3>> cases{
        {"\"state.gelé\"", "“state.gelé”", "curly quote"},
        {"gelé\"", "gelé”", "a quote is not closed; this line has a curly quote"},
        {"\"été/épée.toml\"", "“été/épée.toml”", "curly quote"},
        {"give ", "give\xC2\xA0", "no-break space"},
        {"give ", "give\xE2\x80\xAF", "no-break space"},
        {"1000.5", "1000,5", "a decimal is written with a point"},
        {"-2", "–2", "typographic dash"},
        {"give épée", "give \xE9p\xE9\x65", "save the file as UTF-8"},
        {"give épée", "give e\xCC\x81pe\xCC\x81\x65", "the first has an accent stored apart from its letter"},
        {"spawn", "\xEF\xBB\xBFspawn", "byte order mark"},
    };
    for (const auto& [from, to, part] : cases) expect_message(clean_content, replaced(clean_scenario, from, to), part);
    expect_message(clean_content, as_utf16("wait 1"), "scène.scn: this is not UTF-8 text");
}

BOOST_AUTO_TEST_CASE(a_name_that_only_looks_right_gets_a_warning) {
    BOOST_TEST(Content::check(std::array{ContentText{clean_content, "c"}}).warnings.empty());
    const std::string decomposed = replaced(clean_content, "é", "e\xCC\x81");
    const ContentReport report = Content::check(std::array{ContentText{decomposed, "c"}});
    BOOST_REQUIRE_EQUAL(report.warnings.size(), 1U);
    BOOST_TEST(report.warnings.front().ends_with("save it composed (NFC)"));
}

BOOST_FIXTURE_TEST_CASE(what_is_no_text_file_is_refused_unread, Folder) {
    const std::string huge = (root / "huge").string();
    std::ofstream(huge) << "# a comment";
    std::filesystem::resize_file(huge, scenario::max_scenario_bytes + 1);
    BOOST_TEST(Content::read(huge).error().message == huge + ": larger than 16 MiB");
    BOOST_TEST(scenario::Scenario::read(huge).error().message == huge + ": larger than 256 MiB");
    BOOST_TEST(Content::read(root.string()).error().message.starts_with(root.string() + ": "));
    if (std::filesystem::exists("/dev/zero")) {
        BOOST_TEST(scenario::Scenario::read("/dev/zero").error().message.starts_with("/dev/zero: this is not UTF-8"));
    }
}

BOOST_AUTO_TEST_SUITE_END()
